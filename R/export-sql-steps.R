# From a program's steps to the columns of a query's stages.
#
# Databases limit how deep an expression may be. So a step is written within the
# one that uses it only a few levels deep, and a long sum is cut into parts.

most_nesting <- 4
most_terms <- 100

# Whole numbers would be divided as such, and some databases floor to a type
# that overflows. {double} and {log} are the dialect's.
sql_templates <- c(
  "+" = "(%s + %s)", "-" = "(%s - %s)", "*" = "(%s * %s)",
  "/" = "(CAST(%s AS {double}) / %s)",
  "<" = "CASE WHEN %1$s < %2$s THEN 1 WHEN %1$s >= %2$s THEN 0 END",
  "<=" = "CASE WHEN %1$s <= %2$s THEN 1 WHEN %1$s > %2$s THEN 0 END",
  "==" = "CASE WHEN %1$s = %2$s THEN 1 WHEN %1$s <> %2$s THEN 0 END",
  "if" = "CASE %s WHEN 1 THEN %s WHEN 0 THEN %s END",
  missing = "CASE WHEN %s IS NULL THEN 1 ELSE 0 END",
  exp = "EXP(%s)", log = "{log}", sqrt = "SQRT(%s)", abs = "ABS(%s)",
  floor = "CASE WHEN ABS(%1$s) < 5e15 THEN FLOOR(%1$s) * 1e0 ELSE %1$s END"
)

# The steps whose SQL names an argument more than once. Spark copies the
# subject of a lookup's CASE into every WHEN.
repeating_steps <- c("<", "<=", "==", "floor", "interval", "lookup", "trees")

# Each column's `name`, `text` and `stage`, and the last stage that it is
# `needed_at`. Also the text of the `results`.
sql_columns <- function(steps, results, dialect) {
  needed <- needed_steps(steps, results)
  uses <- tabulate(c(results, unlist(lapply(steps[needed], function(step) {
    rep(step$args, 1 + step$op %in% repeating_steps)
  }))), length(steps))
  columns <- list(text = character(), stage = numeric(), needed_at = numeric())
  # An expression has its `text`, how `deep` it is, and the columns that it
  # `reads`.
  as_column <- function(expression) {
    number <- length(columns$text) + 1
    stage <- max(columns$stage[expression$reads], 0) + 1
    reads <- expression$reads
    columns$needed_at[reads] <<- pmax(columns$needed_at[reads], stage)
    columns$text[number] <<- expression$text
    columns$stage[number] <<- columns$needed_at[number] <<- stage
    list(text = paste0("v", number), deep = 0, reads = number)
  }
  written <- vector("list", length(steps))
  for (i in needed) {
    step <- steps[[i]]
    own <- sql_step(step, written[step$args], dialect, as_column)
    is_inline <- step$op == "constant" ||
      uses[i] == 1 && own$deep < most_nesting && step$op != "input"
    written[[i]] <- if (is_inline || own$deep == 0) own else as_column(own)
  }
  columns$needed_at[unlist(lapply(written[results], `[[`, "reads"))] <- Inf
  c(columns, list(
    name = sprintf("v%d", seq_along(columns$text)), barrier = dialect$barrier,
    results = vapply(written[results], `[[`, "", "text")
  ))
}

new_expression <- function(text, args) {
  list(
    text = text, deep = 1 + max(vapply(args, `[[`, 0, "deep"), 0),
    reads = unique(unlist(lapply(args, `[[`, "reads")))
  )
}

sql_step <- function(step, args, dialect, as_column) {
  texts <- vapply(args, `[[`, "", "text")
  if (step$op %in% c("sum", "trees")) {
    terms <- if (step$op == "sum") {
      args[-1]
    } else {
      sql_trees(step, args[-1], dialect)
    }
    return(sql_sum(args[[1]], terms, as_column))
  }
  text <- switch(step$op,
    input = sql_input(step, dialect),
    constant = sql_numbers(step$value, dialect, dialect$exact),
    lookup = sql_case(texts, seq_along(step$values), sql_numbers(
      step$values, dialect, dialect$exact
    )),
    interval = sql_case(
      NULL,
      c(
        sprintf(
          "%s < %s", texts, sql_numbers(step$cuts, dialect, dialect$exact)
        ), paste(texts, "IS NOT NULL")
      ),
      seq_len(length(step$cuts) + 1)
    ),
    do.call(sprintf, as.list(c(sql_template(step$op, dialect), texts)))
  )
  new_expression(text, args)
}

sql_template <- function(op, dialect) {
  template <- sub("{double}", dialect$double, sql_templates[[op]], fixed = TRUE)
  sub("{log}", dialect$log, template, fixed = TRUE)
}

# The order is R's, so that ties between classes fall as they do there.
sql_sum <- function(sum, terms, as_column) {
  for (part in split(terms, (seq_along(terms) - 1) %/% most_terms)) {
    args <- c(list(sum), part)
    text <- paste(vapply(args, `[[`, "", "text"), collapse = "\n    + ")
    sum <- as_column(new_expression(text, args))
  }
  sum
}

# An expression for each tree that adds something. At each split, the side that
# nests deeper goes on in the same CASE, so the depth is at most the logarithm
# of the leaves.
sql_trees <- function(step, columns, dialect) {
  nodes <- tree_nodes_of(step)
  names <- vapply(columns, `[[`, "", "text")
  values <- node_values(nodes)
  is_leaf <- !is.na(values)
  ends <- ifelse(is_leaf, sql_numbers(values, dialect), "")
  depth <- numeric(length(values))
  text_of <- function(i) {
    ifelse(is_leaf[i], ends[i], paste("CASE", ends[i], "END"))
  }
  from_leaves_up(nodes, function(i) {
    i <- i[!is_leaf[i]]
    goes_left <- depth[nodes$left[i]] <= depth[nodes$right[i]]
    inner <- ifelse(goes_left, nodes$left[i], nodes$right[i])
    rest <- nodes$left[i] + nodes$right[i] - inner
    ends[i] <<- sprintf(
      "WHEN %s THEN %s %s%s",
      sql_conditions(nodes, i, goes_left, names, dialect),
      text_of(inner), ifelse(is_leaf[rest], "ELSE ", ""), ends[rest]
    )
    ends[c(inner, rest)] <<- ""
    depth[i] <<- pmax(depth[inner] + 1, depth[rest])
  })
  reads <- unlist(lapply(columns, `[[`, "reads"))
  roots <- nodes$root[!values[nodes$root] %in% 0]
  lapply(
    text_of(roots), function(text) list(text = text, deep = 0, reads = reads)
  )
}

# That a row goes to the left of the splits `i`, or else to their right.
sql_conditions <- function(nodes, i, left, names, dialect) {
  name <- names[nodes$column[i]]
  threshold <- nodes$threshold[i]
  levels <- vapply(nodes$levels[i], paste, "", collapse = ", ")
  test <- ifelse(
    is.na(threshold),
    sprintf("%s (%s)", ifelse(left, "IN", "NOT IN"), ifelse(
      nzchar(levels), levels, "0"
    )),
    paste(
      ifelse(left, "<=", ">"), sql_numbers(threshold, dialect, dialect$exact)
    )
  )
  paste0(name, " ", test, ifelse(
    nodes$missing_left[i] == left, paste(" OR", name, "IS NULL"), ""
  ))
}
