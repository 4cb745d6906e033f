# Training rows are recognized by their fingerprints, so that a model can be
# judged on its held-out predictions of them.

fingerprints <- function(table, run) call_core(core_fingerprints(table, run))

# The same for one vector, which may be NULL.
value_prints <- function(x, run) {
  if (!is.null(x)) fingerprints(new_table(length(x), "", list(x)), run)
}

# A number for a whole set of rows, in any order.
digest_rows <- function(fingerprints) core_digest(list(fingerprints), FALSE)

flattering_basis <- "on the training rows, which flatters the model"

recognize_rows <- function(model, set, run) {
  prints <- fingerprints(set$table, run)
  held_out <- model$held_out
  given <- sprintf("on the %s given", count_of(length(prints), "row"))
  if (is.null(held_out)) {
    seen <- learnt_from(model, set$table, prints, run)
    return(list(
      notable = seen, flatters = seen,
      basis = if (seen) flattering_basis else given
    ))
  }
  with_response <- function(prints, y) {
    of_y <- if (is.null(set$y)) 0 else value_prints(y, run)
    complex(real = prints, imaginary = of_y)
  }
  known <- with_response(held_out$fingerprints, held_out$y)
  rows <- match_once(with_response(prints, set$y), known)
  found <- count_beyond_chance(rows, known)
  # Holding out just some matching rows would pick them by their response, so it
  # takes all of one side to count.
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
  list(basis = given, notable = found > 0, flatters = found > 0)
}

# How many `rows` matched, or 0 if as many new rows might have. A new row equals
# a known one about as often as the known ones have a twin (Good and Turing).
count_beyond_chance <- function(rows, known) {
  found <- sum(!is.na(rows))
  chance <- mean(known %in% known[duplicated(known)])
  luck <- stats::pbinom(found - 1, length(rows), chance, lower.tail = FALSE)
  if (luck < 1e-4 || all(c(length(rows), length(known)) == found)) found else 0
}

# Whether these are all the rows that a model, or a fitted voter, learnt from.
learnt_from <- function(model, table, prints, run) {
  if (!inherits(model, "copse_voting") || !is.null(model$digest)) {
    return(identical(digest_rows(prints), model$digest))
  }
  any(vapply(seq_len(member_count(model)), function(i) {
    own <- table_columns(table, member_columns(model, i))
    learnt_from(member(model, i), own, fingerprints(own, run), run)
  }, NA))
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
