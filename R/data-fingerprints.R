# Training rows are recognized by their fingerprints, so that a model can be
# evaluated on its held-out predictions of them.

fingerprints <- function(table, run) call_core(core_fingerprints(table, run))

# The same for a vector or a matrix, which may be NULL.
value_hashes <- function(x, run) {
  if (!is.null(x)) {
    columns <- if (is.matrix(x)) matrix_columns(x) else list(x)
    fingerprints(new_table(NROW(x), character(length(columns)), columns), run)
  }
}

# A number for a whole set of rows, in any order.
digest_rows <- function(fingerprints) core_digest(list(fingerprints), FALSE)

# A hash of a table of basic columns with its `y` and `weights`, in order. It
# rests on their values alone, so it is the same in any R process or version.
digest_source <- function(rows, run) {
  values <- list(rows$y, rows$weights, rows$table$offset)
  values <- values[lengths(values) > 0]
  table <- append_columns(rows$table, character(length(values)), values)
  labels <- NULL
  for (j in special_columns(table)) {
    x <- table$vectors[[j]]
    if (is.character(x)) x <- factor(x, unique(x))
    labels <- c(labels, digest_text(levels(x)))
    table$vectors[[j]] <- as.double(x)
  }
  number <- core_digest(list(fingerprints(table, run)), TRUE)
  digest_text(c(sprintf("%.17g", number), labels))
}

digest_text <- function(text) {
  cli::hash_md5(paste(as_bytes(as.character(text)), collapse = "\n"))
}

in_sample_basis <- "on the training rows, which flatters the model"

recognize_rows <- function(model, set, run) {
  hashes <- fingerprints(set$table, run)
  held_out <- model$held_out
  given <- sprintf("on the %s given", count_of(length(hashes), "row"))
  if (is.null(held_out)) {
    seen <- learnt_from(model, set$table, hashes, run)
    return(list(
      notable = seen, in_sample = seen,
      basis = if (seen) in_sample_basis else given
    ))
  }
  with_response <- function(hashes, y) {
    of_y <- if (is.null(set$y)) 0 else value_hashes(y, run)
    complex(real = hashes, imaginary = of_y)
  }
  known <- with_response(held_out$fingerprints, held_out$y)
  hashes <-
    as_model_sees(c(set, list(fingerprints = hashes)), model, run)$fingerprints
  rows <- match_once(with_response(hashes, set$y), known)
  found <- count_beyond_chance(rows, known)
  # Rows match only with their response, so a part of them would be a biased
  # sample. All the given rows must match, or all the training rows.
  if (found > 0 && found %in% c(length(rows), model$rows)) {
    scored <- sum(!is.na(held_out$scores[rows, 1]))
    basis <- sprintf(
      "on %s predictions for %s", held_out$kind,
      some_of(scored, found, "training row")
    )
    if (anyNA(rows)) {
      basis <- paste(basis, "among", count_of(length(rows), "row"))
    }
    return(list(training_rows = rows, basis = basis, notable = TRUE))
  }
  if (found > 0) {
    given <- sprintf(
      "%s; %s of them equal training rows, and were not held out",
      given, format_count(found)
    )
  }
  list(basis = given, notable = found > 0, in_sample = found > 0)
}

# How many `rows` matched, or 0 if as many new rows might have. A new row equals
# a known one about as often as the known ones have a twin (Good and Turing).
count_beyond_chance <- function(rows, known) {
  found <- sum(!is.na(rows))
  chance <- mean(known %in% known[duplicated(known)])
  p_value <- stats::pbinom(found - 1, length(rows), chance, lower.tail = FALSE)
  same <- all(c(length(rows), length(known)) == found)
  if (p_value < 1e-4 || same) found else 0
}

# Whether the rows with these fingerprints are all that the model learnt from.
learnt_from <- function(model, table, hashes, run) UseMethod("learnt_from")

#' @export
learnt_from.copse_model <- function(model, table, hashes, run) {
  identical(digest_rows(hashes), model$digest)
}

# Like match(), but the k-th copy of a value goes to its k-th copy in `table`.
match_once <- function(x, table) {
  with_copy_number <- function(first) {
    sorted <- order(first)
    copy <- integer(length(first))
    copy[sorted] <- sequence(rle(first[sorted])$lengths)
    complex(real = first, imaginary = copy)
  }
  match(
    with_copy_number(match(x, table, nomatch = 0L)),
    with_copy_number(match(table, table))
  )
}
