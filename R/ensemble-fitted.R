# A vote among models that are already fitted, each with its own schema.

check_only_fitted <- function(learners, given, options) {
  if (any(vapply(learners, is_learner, NA))) {
    stop_copse(
      "argument", "`learners` mixes fitted models with unfitted learners.",
      "Fit them all, or none."
    )
  }
  unused <- any(are_given(given)) || any(lengths(options) > 0) ||
    !rlang::quo_is_null(given$weights) || !rlang::quo_is_null(given$groups)
  if (unused) {
    stop_copse(
      "argument", "`learners` are fitted already, so nothing is left to learn.",
      "Leave out the data, `weights`, `class_weights`, `groups` and `task`.",
      "To weigh the members, use `member_weights`."
    )
  }
}

join_fitted <- function(learner, members) {
  members <- lapply(members, read_model)
  for (member in members) {
    check_has_response(member$response, "A vote")
    if (!is.null(member$response$threshold)) {
      stop_copse(
        "argument", "A vote would ignore the threshold of one of `learners`.",
        "Call `set_threshold()` on the vote instead."
      )
    }
  }
  response <- shared_response(members)
  if (goes_by_column(learner, response)) {
    stop_copse(
      "argument", "Fitted models of several responses have no hard vote."
    )
  }
  response$positive <- NULL
  positives <- lapply(members, function(member) {
    member$response$classes[positive_class(member$response)]
  })
  positive <- learner$settings$positive %||% agreed(positives)
  if (length(positive) > 0) response <- with_positive(response, positive)
  joined <- join_schemas(lapply(members, `[[`, "schema"))
  rows <- max(vapply(members, function(member) member$rows, 0))
  set <- new_training_set(list(rows = rows), NULL, joined$schema, response)
  new_ensemble(
    learner, set, members, "copse_voting",
    member_weights = voting_weights(learner$settings),
    member_columns = unname(joined$columns)
  )
}

same_kind_of_response <- function(a, b) {
  alike <- c("task", "offset", "horizon", "times")
  setequal(output_names(a), output_names(b)) &&
    identical(unname(a[alike]), unname(b[alike])) &&
    identical(a$type[c("kind", "units")], b$type[c("kind", "units")])
}

shared_response <- function(members, argument = "The fitted `learners`") {
  responses <- lapply(members, `[[`, "response")
  # A model fitted to `x` and `y` does not know its response's name.
  named <- vapply(responses, function(one) {
    one$name != "y" || !is.null(one$column)
  }, NA)
  lead <- which.max(named)
  first <- responses[[lead]]
  for (i in seq_along(responses)) {
    other <- responses[[i]]
    same_name <- !named[i] || other$name == first$name
    if (!same_name || !same_kind_of_response(other, first)) {
      stop_copse(
        "argument", paste(argument, "do not predict the same response."),
        sprintf(
          "%s predicts %s.", quote_name(names(members)[c(lead, i)]),
          c(describe_response(first), describe_response(other))
        )
      )
    }
  }
  first
}

# One `schema` with each distinct column of several, and the `columns` of each
# in it. A variable that two encode differently appears twice.
join_schemas <- function(schemas) {
  fields <- stats::setNames(nm = names(schemas[[1]]))
  all <- lapply(fields, function(field) {
    do.call(c, unname(lapply(schemas, `[[`, field)))
  })
  keys <- all$names
  typed <- which(lengths(all$types) + lengths(all$terms) > 0)
  hashes <- vapply(typed, function(j) {
    rlang::hash(list(all$types[[j]], all$terms[[j]]))
  }, "")
  keys <- paste(replace(character(length(keys)), typed, hashes), keys)
  place <- match(keys, unique(keys))
  schema <- lapply(all, `[`, !duplicated(keys))
  schema$missing <- unname(vapply(split(all$missing, place), min, 0L))
  owner <- rep(seq_along(schemas), lengths(lapply(schemas, `[[`, "names")))
  list(schema = schema, columns = split(place, owner))
}
