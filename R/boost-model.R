# A fitted gradient booster. Beside its `trees` or `members`, it has:
#
#   start, round_ends  see predictor-sums.R
#   loss, present      its loss (see boost-losses.R), and the classes it scores
#   config             the settings of its heaviest shape (see boost-configs.R)
#   shapes             if it chose them: the `weight`, `rounds` and `settings`
#                      of each
#   baseline           for survival (see predictor-curves.R)
#   features           NULL, or what its trees split on (see features.R)
#   stopping           if it stopped on held-out rows: their `baseline` loss,
#                      and whether it ended `at_limit` or `out_of_time`

#' @export
member_count.copse_gradient_boost <- function(model) length(model$round_ends)

#' @export
predictor_of.copse_gradient_boost <- function(model) {
  model <- unclass(model)
  loss <- model$loss
  check_parts(
    present = are_present_classes(model$present, model$response),
    loss = is_loss(loss, model$response),
    start = length(model$start) == loss_outputs(model)
  )
  known <- losses[[loss$name]]
  link <- new_link(
    link_of(loss), model$response, model$present, known$factor, loss$centre,
    loss$quantiles, baseline_of(model)
  )
  boosted_sum(
    model, model$start, model$round_ends, "as_is", link, has_start = TRUE
  )
}

#' @export
validate_model.copse_gradient_boost <- function(model) {
  NextMethod()
  is_config <- function(config) {
    # add_members() trains with it.
    learner <- model$learner
    learner$settings <- with_given(learner$settings, config)
    check_kept_learner(learner)
    all(
      is_number(config$learning_rate), lengths(config) == 1,
      are_extras(with_given(plain_extras, config)),
      are_finite(config[["l2_unit"]] %||% 1)
    )
  }
  is_shape <- function(shape) {
    is_number(shape$weight) && is_number(shape$rounds) &&
      is_config(shape$settings) &&
      identical(names(shape$settings), names(model$shapes[[1]]$settings))
  }
  stopping <- model$stopping
  check_parts(
    config = is_config(model$config) &&
      is_number(model$config$sample_fraction + model$config$feature_fraction),
    shapes = all(vapply(model$shapes, is_shape, NA)),
    stopping = is.null(stopping) || all(
      is_number(stopping$baseline), !is.null(model$curve),
      rlang::is_bool(stopping$at_limit), rlang::is_bool(stopping$out_of_time)
    )
  )
}

#' @export
predict_quantiles.copse_gradient_boost <- function(model, table, run, quantiles,
                                                   members = NULL) {
  predictor <- predictor_of(model)
  known <- predictor$link$quantiles
  if (is.null(known)) {
    return(NextMethod())
  }
  validate_model(model)
  quantiles <- quantiles %||% sort(model$learner$settings$quantiles %||% known)
  places <- match(signif(quantiles, 10), signif(known, 10))
  if (anyNA(places)) {
    stop_argument(
      "quantiles", paste("among those fitted:", toString(known)),
      quantiles[is.na(places)][1]
    )
  }
  link <- cbind(predict_link(predictor, table, run, members))
  name_quantiles(link, known)[, places, drop = FALSE]
}

#' @export
loss_by_member.copse_gradient_boost <- function(model, set, run) {
  response <- loss_response(set$y, set$weights, model)
  weight <- sum(set$weights %||% rep(1, set$table$rows))
  counts <- seq_len(member_count(model))
  predictor <- predictor_of(model)
  unlist(raw_stages(predictor, set$table, run, counts, function(raw) {
    if (model$loss$own && !is.null(model$loss[["link"]])) {
      raw <- as_scores(raw, predictor)
    }
    call_core(core_loss(model$loss, response, raw))$total / weight
  }))
}

#' @export
curve_measure.copse_gradient_boost <- function(model) {
  losses[[model$loss$name]]$measure
}

#' @export
stopped_early.copse_gradient_boost <- function(model) !is.null(model$stopping)

#' @export
member.copse_gradient_boost <- function(model, i) {
  ends <- c(0L, model$round_ends)
  parts <- (ends[i] + 1L):ends[i + 1]
  if (!is.null(model$trees)) {
    model$trees <- pick_trees(list(model$trees), 1L, parts)
  }
  fields <- c("members", "member_weights", "member_columns", "member_outputs")
  for (field in intersect(fields, names(model))) {
    model[[field]] <- model[[field]][parts]
  }
  model$round_ends <- length(parts)
  model$validated <- NULL
  model[c("held_out", "curve", "stopping", "shapes", "signature")] <- list(NULL)
  model
}

#' @export
member_predictor.copse_gradient_boost <- function(model, i) {
  predictor_of(member(model, i))
}

#' @export
continue_model.copse_gradient_boost <- function(model, learner, set, run) {
  learner$settings[c("validation", "folds", "patience")] <- list(NULL)
  learner$settings$effort <- "normal"
  chosen <- setdiff(names(model$shapes[[1]]$settings), names(plain_extras))
  learner$settings[chosen] <- model$config[chosen]
  check_can_be_refitted(learner)
  set$response$positive <- if (is.unsorted(model$present)) 1L
  # Members other than trees draw their seeds in turn, so they are fitted anew.
  earlier <- if (!is.null(model$trees)) model
  longer <- run_job(boosting_job(learner, set, run, model$config, earlier), run)
  if (!is.null(earlier)) {
    longer$trees <- join_trees(list(model$trees, longer$trees))
    longer$round_ends <-
      c(model$round_ends, tree_count(model$trees) + longer$round_ends)
  }
  with_baseline(longer, set, run)
}

# Its trees fit steps of the raw scores. One that serves several classes shows
# the step of each, and predicts the largest.
#' @export
tree_nodes.copse_gradient_boost <- function(model, tree) {
  nodes <- NextMethod()
  steps <- nodes$values
  nodes$response <- number_response()
  nodes$values <- cbind(rowSums(steps))
  nodes$boosted <- TRUE
  # A lone round may be any member of a longer booster, so it has no number.
  nodes$title <- if (member_count(model) == 1) {
    "A booster's tree"
  } else {
    sprintf(
      "Tree %s, from round %s",
      format_count(tree), format_count(sum(model$round_ends < tree) + 1)
    )
  }
  classes <- output_names(model$response)[model$present %||% TRUE]
  if (isTRUE(model$config[["vector_leaves"]])) {
    nodes$values <- cbind(apply(steps, 1, max))
    nodes$more_columns <- c(
      list(favours = classes[max.col(steps, "first")]),
      stats::setNames(as.list(data.frame(steps)), paste0("step_", classes))
    )
  } else if (ncol(steps) > 1) {
    nodes$adds_to <- classes[colSums(steps != 0) > 0]
  }
  nodes
}
