# A table is a set of columns that the core reads in place. Column j is
# `vectors[[j]]` or, if that is NULL, column `in_matrix[j]` of a dense or sparse
# `matrix`. Once encoded, every column is numeric, and `levels` counts the
# levels of each unordered factor.

new_table <- function(rows, names, vectors, matrix = NULL,
                      in_matrix = rep(NA_integer_, length(names))) {
  list(
    rows = rows, names = names, vectors = vectors,
    matrix = matrix, in_matrix = in_matrix, levels = integer(length(names))
  )
}

# The user's data as a table, without copying it.
as_table <- function(data, argument) {
  if (is.data.frame(data)) {
    vectors <- data
    attributes(vectors) <- NULL
    check_row_limit(if (length(vectors) > 0) NROW(vectors[[1]]) else 0)
    return(new_table(.row_names_info(data, 2L), rlang::names2(data), vectors))
  }
  if (inherits(data, "dgCMatrix")) {
    check_sparse_matrix(data, argument)
  } else if (!is.matrix(data) || !is.atomic(data) || inherits(data, "table")) {
    stop_not_a_table(data, argument)
  }
  matrix_as_table(data)
}

matrix_as_table <- function(data) {
  columns <- seq_len(ncol(data))
  names <- colnames(data) %||% sprintf("V%d", columns)
  if (isS4(data) || (is.numeric(data) && !is.object(data))) {
    new_table(nrow(data), names, vector("list", ncol(data)), data, columns)
  } else {
    new_table(nrow(data), names, lapply(columns, function(j) data[, j]))
  }
}

stop_not_a_table <- function(data, argument) {
  way_out <- if (inherits(data, "Matrix")) {
    "Convert it with `as.matrix()`, or to a <dgCMatrix> with `as()`."
  } else if (is_sharded(data)) {
    "Shards can only be fitted to, by `gradient_boost()` or a forest."
  } else if (is.atomic(data) && !is.null(data)) {
    "`d[i, j, drop = FALSE]` keeps one row or column a table."
  }
  stop_argument(
    argument, "a data frame, a matrix or a <dgCMatrix>", data, way_out
  )
}

check_row_limit <- function(rows) {
  if (rows > .Machine$integer.max) {
    stop_copse("limit", sprintf(
      "The data have %s rows, and the limit is %s.",
      format_count(rows), format_count(.Machine$integer.max)
    ))
  }
}

# The core trusts the slots, so they must be sound.
check_sparse_matrix <- function(data, argument) {
  rlang::check_installed("Matrix", "to read a sparse matrix.")
  problem <- methods::validObject(data, test = TRUE, complete = TRUE)
  if (!isTRUE(problem)) {
    stop_copse(
      "argument",
      sprintf("`%s` is not a valid sparse matrix: %s.", argument, problem[1])
    )
  }
}

table_column <- function(table, j, rows = NULL) {
  if (!is.null(rows)) {
    vector <- table$vectors[[j]][rows]
    return(vector %||% unname(table$matrix[rows, table$in_matrix[j]]))
  }
  table$vectors[[j]] %||% unname(table$matrix[, table$in_matrix[j]])
}

table_columns <- function(table, j) {
  table$names <- table$names[j]
  table$vectors <- table$vectors[j]
  table$in_matrix <- table$in_matrix[j]
  table$levels <- table$levels[j]
  table
}

table_rows <- function(table, i) {
  table$rows <- length(i)
  table$vectors <- lapply(table$vectors, `[`, i)
  table$offset <- table$offset[i]
  if (!is.null(table$matrix)) table$matrix <- table$matrix[i, , drop = FALSE]
  table
}

append_columns <- function(table, names, vectors) {
  table$names <- c(table$names, names)
  table$vectors <- c(table$vectors, unname(vectors))
  table$in_matrix <- c(table$in_matrix, rep(NA_integer_, length(names)))
  table$levels <- c(table$levels, integer(length(names)))
  table
}

# The columns that are not already plain numbers or, if they count as plain,
# `labels`. Only these are visited one by one, which keeps wide tables fast.
special_columns <- function(table, labels = FALSE) {
  plain <- core_are_plain(table$vectors, table$rows, labels)
  seq_along(plain)[!plain & is.na(table$in_matrix)]
}

# The named columns, each reduced to a basic type.
select_columns <- function(table, names, argument) {
  selected <- table_columns(table, locate_columns(names, table$names, argument))
  for (j in special_columns(selected, labels = TRUE)) {
    column <- selected$vectors[[j]]
    selected$vectors[[j]] <- as_basic(column, names[j], table$rows)
  }
  selected
}

# One column as a basic type, after `prepare()`.
named_column <- function(table, name, prepare = identity) {
  x <- table_column(table, locate_columns(name, table$names, "data"))
  as_basic(prepare(x), name, table$rows)
}

# The names show when a file's header was misread.
list_columns <- function(names) {
  shown <- enumerate(quote_name(strtrim(as_utf8(names), 40)))
  if (length(names) == 1) {
    sprintf(
      "Its only column is %s. Was a file read with the wrong separator?", shown
    )
  } else if (length(names) > 1) {
    sprintf("Its columns are %s.", shown)
  }
}

# These are the mark itself, and what make.names() makes of it in any locale.
note_byte_order_mark <- function(names) {
  pattern <- "^(\\xef\\xbb\\xbf|(X\\.|\\xef|\\xc3\\xaf)\\.\\.|X\\.U\\.FEFF\\.)."
  marked <- grep(pattern, names, perl = TRUE, useBytes = TRUE)
  if (length(marked) > 0) {
    sprintf(
      "%s may start with a byte-order mark. %s", quote_name(names[marked[1]]),
      "Read its file with `fileEncoding = \"UTF-8-BOM\"`."
    )
  }
}

locate_columns <- function(wanted, names, argument) {
  places <- match(wanted, names)
  if (anyNA(places)) {
    absent <- wanted[is.na(places)]
    stop_copse(
      "missing_column",
      sprintf(
        "`%s` has no column %s.", argument, enumerate(quote_name(absent), "or")
      ),
      note_byte_order_mark(c(absent, names[1])),
      if (make.names(as_utf8(absent[1])) %in% names) {
        "`read.csv()` changes such names, unless `check.names = FALSE`."
      },
      suggest_name(absent[1], setdiff(names, wanted)) %||% list_columns(names)
    )
  }
  if (anyDuplicated(names) && any(wanted %in% names[duplicated(names)])) {
    repeated <- intersect(wanted, names[duplicated(names)])
    stop_copse(
      "column",
      sprintf(
        "`%s` has more than one column called %s.",
        argument, enumerate(quote_name(repeated), "or")
      ),
      "Rename or remove the others."
    )
  }
  places
}

# A copy of the user's data, since data.table changes columns in place.
unshared <- function(data) {
  if (inherits(data, "data.table") && isNamespaceLoaded("data.table")) {
    return(data.table::copy(data))
  }
  rlang::duplicate(data)
}
