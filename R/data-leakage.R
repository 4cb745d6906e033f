# Rows that are called held out, though the model has learnt from their like.

# NULL, unless held-out rows have copies among the rows that were learnt: the
# other groups' or, given `folds`, each fold's training rows. Then it returns
# groups that would keep them together.
copy_groups <- function(set, folds, run) {
  set <- without_row_numbers(set, run)
  strata <- strata_of(set$y, set$response)
  sizes <- tabulate(strata)
  # Sampling by fingerprint keeps copies together.
  most <- max(10000 / length(sizes), 300)
  rows <- which(set$fingerprints < (2^53 * most / sizes)[strata])
  first <- first_alike(set, rows, run)
  exposed <- if (is.null(folds)) {
    units <- set$groups[rows] %||% rows
    first[units != units[first]]
  } else {
    unlist(lapply(folds, function(fold) {
      intersect(first[rows %in% fold$test], first[rows %in% fold$train])
    }))
  }
  count <- function(i) tabulate(strata[rows[i]], length(sizes))
  copied <- count(unique(exposed))
  # Many rows have a copy, or a few have many.
  shares <- copied / count(unique(first))
  most_rows <- count(which(first %in% exposed)) / count(first) > 0.5
  suspect <- which(shares >= 0.15 & copied >= 10 | most_rows & copied >= 5)
  suspect <- utils::head(suspect[order(-shares[suspect])], 3)
  found <- length(unique(first)) >= 20 && !is.null(Find(
    function(k) are_copied(set, which(strata == k), run), suspect
  ))
  if (found) encode_groups(first_alike(set, seq_along(strata), run))
}

# Rows may have been numbered after they were copied.
without_row_numbers <- function(set, run) {
  numbering <- Filter(\(j) numbers_rows(set$table, j), end_columns(set))
  if (!length(numbering) %in% c(0, column_count(set))) {
    set <- set_columns(set, seq_len(column_count(set))[-numbering])
    set$fingerprints <- fingerprints(set$table, run)
  }
  set
}

# Warns of any copies, and adds that to the doubts of a set or a model.
with_copies_noted <- function(x, set, folds, run) {
  groups <- copy_groups(set, folds, run)
  if (!is.null(groups)) {
    doubt <- sprintf(
      "%s are copies of others, so held-out scores are too good.",
      some_of(length(groups) - max(groups), length(groups), "row")
    )
    warn_copse(
      "copied_rows", doubt,
      "Remove the copies, or give `groups` that keep each row with its copies.",
      "In place of oversampling a class, use `class_weights`."
    )
    x$origin$doubts <- c(x$origin$doubts, doubt)
  }
  x
}

# For each of `rows`, the first of them with the same predictors and response.
first_alike <- function(set, rows, run) {
  keys <- set$fingerprints[rows] + value_hashes(take_rows(set$y, rows), run)
  match(keys, keys)
}

# Whether more of these rows repeat than chance allows. Where columns take so
# few values that rows agree by chance, many also agree in all but one.
are_copied <- function(set, rows, run) {
  if (repeat_evenly(set, rows, run)) {
    return(TRUE)
  }
  rows <- utils::head(rows[core_shuffle(length(rows), 1L, 0)], 20000)
  first <- first_alike(set, rows, run)
  repeated <- sum(tabulate(first) > 1)
  distinct <- slice_set(set[c("table", "y")], rows[unique(first)])
  y <- if (is.matrix(distinct$y)) value_hashes(distinct$y, run) else distinct$y
  table <- append_columns(distinct$table, "", list(y))
  columns <- seq_along(table$names)
  expected <- 0
  for (j in unique(round(seq(1, length(columns), length.out = 30)))) {
    # The response may follow from the predictor that differs.
    others <- fingerprints(table_columns(table, -c(j, length(columns))), run)
    nearly <- sum(choose(tabulate(match(others, others)), 2))
    chance <- chance_of_agreeing(table_column(table, j))
    if (chance < 1) expected <- expected + nearly * chance / (1 - chance)
    if (repeated <= 3 * expected) {
      return(FALSE)
    }
  }
  TRUE
}

# Chance would not repeat all rows alike, though a design of one factor may.
repeat_evenly <- function(set, rows, run) {
  times <- tabulate(first_alike(set, rows, run))
  times <- times[times > 0]
  is_lookup <- column_count(set) == 1 &&
    length(unique(set$fingerprints[rows])) == length(times)
  all(length(times) >= 20, times > 1, times %% min(times) == 0, !is_lookup)
}

# That two distinct rows have the same value. If the values fill a tenth of the
# steps that they are rounded to, any of them could as well recur.
chance_of_agreeing <- function(x) {
  seen <- sum(choose(tabulate(match(x, x)), 2)) / max(choose(length(x), 2), 1)
  values <- sort(unique(as.double(x[is.finite(x)])))
  if (length(values) < 2) {
    return(seen)
  }
  steps <- 2 * stats::IQR(values) / min(diff(values))
  max(seen, min(1 / length(values), 10 / steps))
}

# For `rows` as read_rows() gives them.
warn_if_training_rows <- function(rows, set, argument, run) {
  keys <- function(set) {
    fingerprints(set$table, run) + value_hashes(set$y, run)
  }
  known <- keys(set)
  found <- count_beyond_chance(match(keys(rows), known), known)
  if (found > 0) {
    warn_copse(
      "training_rows",
      sprintf(
        "%s of `%s` are training rows too, so its score flatters the model.",
        some_of(found, rows$table$rows, "row"), argument
      ),
      "Leave them out of the training data."
    )
  }
}

# What a model keeps of its groups' labels, to know them in other rows.
group_hashes <- function(groups, most = Inf) {
  labels <- utils::head(unique(groups), most)
  substr(cli::hash_md5(as_bytes(as.character(labels))), 1, 12)
}

warn_if_training_groups <- function(groups, origin, argument) {
  seen <- sum(group_hashes(groups) %in% origin[["groups_seen"]])
  if (seen > 0) {
    warn_copse(
      "training_rows",
      sprintf(
        "`%s` has rows of %s that the model learnt from.",
        argument, count_of(seen, "group")
      ),
      "It errs less on those than on new groups. Leave out whole groups."
    )
  }
}
