# How a gradient booster describes itself.

#' @export
describe_structure.copse_gradient_boost <- function(model) {
  loss <- model$loss
  detail <- unlist(loss[names(losses[[loss$name]]$settings)])
  stopping <- model$stopping
  ending <- if (is.null(stopping)) {
    NULL
  } else if (stopping$out_of_time) {
    "the best in the time allowed"
  } else if (stopping$at_limit) {
    "the most allowed, and still improving"
  } else {
    "chosen"
  }
  base <- model$learner$settings$learner
  c(
    Loss = paste0(
      if (loss$own) "your own" else loss$name,
      sprintf(", with a %s link", model$learner$settings$link),
      if (length(detail) > 0) sprintf(" (%s)", toString(detail))
    ),
    Rounds = paste0(
      format_count(member_count(model)),
      # The table of several shapes has each one's rate.
      if (length(model[["shapes"]]) < 2) {
        paste(" at rate", format(model$config$learning_rate, digits = 3))
      },
      if (!is.null(ending)) sprintf(", %s %s", ending, model$curve$basis)
    ),
    if (is.null(base)) describe_trees(model$trees),
    Features = if (!is.null(model[["features"]])) {
      enumerate(quote_name(feature_names(model$features, model$schema)))
    },
    Of = if (!is.null(base)) describe_learner(base)
  )
}

# R squared misleads with an offset, or if the model does not predict the mean.
#' @export
describe_held_out.copse_gradient_boost <- function(model) {
  loss <- model$loss
  usual <- !is.null(model$held_out) && is.null(model$response$offset) &&
    is.null(loss$quantiles) &&
    !(loss$own && is.null(model$present))
  if (usual || is.null(model[["stopping"]])) {
    return(NextMethod())
  }
  paste0(
    "held-out ", model$curve$measure, " ",
    format(model$curve$loss[member_count(model)], digits = 3),
    if (!loss$own) {
      sprintf(
        " (baseline %s: before any round)",
        format(model$stopping$baseline, digits = 3)
      )
    }
  )
}

# Its shapes, if it chose them. summary() has the heaviest one in full.
#' @export
overview_table.copse_gradient_boost <- function(model) {
  shapes <- lapply(model[["shapes"]], function(one) c(one, one$settings))
  if (length(shapes) == 0 || is.null(shapes[[1]]$random_cuts)) {
    return(NULL)
  }
  shown <- intersect(
    c(
      "weight", "rounds", "learning_rate", "max_leaves", "mtry", "random_cuts",
      "l2", if (!shapes[[1]]$large_factors) "large_factors"
    ),
    names(shapes[[1]])
  )
  columns <- lapply(shown, function(name) unlist(lapply(shapes, `[[`, name)))
  new_result(
    stats::setNames(columns, shown), "copse_shapes",
    measure = if (length(shapes) == 1) "Shape of tree" else "Shapes of tree",
    basis = if (length(shapes) > 1) "weighted by their held-out loss"
  )
}
