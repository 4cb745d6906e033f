# A plan says how each member of an ensemble draws its rows and columns. With
# the seed it fixes every bag, so models keep the plan and redraw the bags.

max_members <- 1e6

check_sampling_settings <- function(settings) {
  check_flag(settings$replace, "replace")
  fraction <- settings$sample_fraction
  size <- settings$sample_size
  check_sample_fraction(fraction, settings$replace)
  if (is.null(size)) {
    return(invisible())
  }
  if (!is_amount(size) || any(size != round(size))) {
    stop_argument(
      "sample_size", "a number of rows, or such numbers named by class", size,
      "For a share of the rows, use `sample_fraction`."
    )
  }
  if (!identical(as.double(fraction), 1)) {
    stop_copse("argument", "Give `sample_fraction` or `sample_size`, not both.")
  }
}

check_sample_fraction <- function(fraction, replace) {
  if (!is_amount(fraction) || (!replace && any(fraction > 1))) {
    stop_argument(
      "sample_fraction",
      if (replace) "a positive share" else "a share above 0 and up to 1",
      fraction, "For a number of rows, use `sample_size`."
    )
  }
}

# One positive number, or several named ones of which some may be 0.
is_amount <- function(x) {
  is.numeric(x) && all(is.finite(x) & x >= 0) && any(x > 0) &&
    (has_unique_names(x) || (length(x) == 1 && is.null(names(x))))
}

# `unset` is the default of `feature_fraction`.
check_feature_amount <- function(settings, unset) {
  check_count(settings$feature_count, "feature_count", optional = TRUE)
  fraction <- settings$feature_fraction
  check_share(
    fraction, "feature_fraction",
    "For a number of columns, use `feature_count`."
  )
  if (!all(fraction %in% unset) && !is.null(settings$feature_count)) {
    stop_copse(
      "argument", "Give `feature_fraction` or `feature_count`, not both."
    )
  }
}

feature_amount <- function(settings, set, default_fraction) {
  fraction <- settings$feature_fraction %||% default_fraction
  count <- settings$feature_count %||%
    max(round(fraction * column_count(set)), 1)
  check_at_most_predictors(count, "feature_count", set)
  count
}

new_sampler <- function(size, sizes = size, replace = FALSE, units = NULL,
                        strata = NULL) {
  list(
    size = size, sizes = as.integer(sizes), replace = replace,
    unit_of_row = units, stratum_of_unit = strata
  )
}

plan_bags <- function(count, settings, set,
                      columns = new_sampler(column_count(set))) {
  if (isTRUE(set$only_copies)) set["groups"] <- list(NULL)
  by_count <- !is.null(settings$sample_size)
  argument <- if (by_count) "sample_size" else "sample_fraction"
  amounts <- settings[[argument]]
  units <- unit_count(set)
  available <- units
  strata <- NULL
  if (!is.null(names(amounts))) {
    check_has_classes(set$response, sprintf("A named `%s`", argument))
    strata <- class_of_units(set, argument)
    classes <- set$response$classes
    available <- tabulate(strata, length(classes))
    amounts <- amounts_by_class(amounts, available, classes, argument)
  }
  sizes <- if (by_count) {
    amounts
  } else {
    pmax(round(amounts * available), amounts * available > 0)
  }
  check_sample_sizes(sizes, available, settings$replace, set, argument)
  list(
    count = count, first = 0, seed = set$seed, columns = columns,
    rows = new_sampler(
      set$table$rows, sizes, settings$replace, set$groups, strata
    ),
    leaves_rows_out = units > 1 && (settings$replace || any(sizes < available))
  )
}

class_of_units <- function(set, argument) {
  if (is.null(set$groups)) {
    return(set$y)
  }
  classes <- set$y[!duplicated(set$groups)]
  if (any(classes[set$groups] != set$y)) {
    stop_copse(
      "argument",
      sprintf("`%s` draws by class, but some groups mix classes.", argument),
      "Give one amount for all classes, and use `class_weights`."
    )
  }
  classes
}

amounts_by_class <- function(amounts, available, classes, argument) {
  places <- match_classes(names(amounts), classes, argument)
  unnamed <- setdiff(which(available > 0), places)
  if (length(unnamed) > 0) {
    stop_copse("argument", sprintf(
      "`%s` must name every class, and lacks %s.",
      argument, enumerate(quote_text(classes[unnamed]))
    ))
  }
  # A class with no rows here has none to give.
  replace(numeric(length(classes)), places, amounts) * (available > 0)
}

check_sample_sizes <- function(sizes, available, replace, set, argument) {
  unit <- if (is.null(set$groups)) "row" else "group"
  short <- if (!replace) which(sizes > available)
  if (length(short) > 0) {
    k <- short[1]
    stop_copse(
      "argument",
      sprintf(
        "`%s` asks for %s%s, but the data have %s.", argument,
        count_of(sizes[k], unit),
        if (length(sizes) > 1) {
          paste(" of class", quote_text(set$response$classes[k]))
        } else {
          ""
        },
        format_count(available[k])
      ),
      "Ask for fewer, or set `replace = TRUE`."
    )
  }
  largest_unit <- if (is.null(set$groups)) 1 else max(tabulate(set$groups))
  most <- min(
    max(1e7, 10 * sum(available)),
    max(.Machine$integer.max %/% largest_unit, sum(available))
  )
  if (sum(sizes) < 1 || sum(sizes) > most) {
    stop_copse("limit", sprintf(
      "`%s` asks for %s, and the limits are 1 and %s.",
      argument, count_of(sum(sizes), unit), format_count(most)
    ))
  }
}

# Without what a model has elsewhere.
kept_plan <- function(plan) {
  plan[names(plan) %in% c("columns", "rows", "leaves_rows_out", "thins")]
}

plan_of <- function(model) {
  plan <- model$plan
  draws_from <- function(sampler, size) {
    sampler$size == size && rlang::is_bool(sampler$replace) &&
      are_finite(sampler$sizes)
  }
  check_parts(
    plan = draws_from(plan$rows, model$rows) &&
      draws_from(plan$columns, column_count(model)),
    seed = is_whole(model$seed)
  )
  c(plan, list(count = member_count(model), first = 0, seed = model$seed))
}

# The `rows` and `columns` that member `i` drew, ascending and with repeats.
draw_bag <- function(plan, i) {
  counts <- call_core(core_draw_bag(plan, i))
  lapply(counts, function(times) rep(seq_along(times), times))
}

# Adds a bagged model's out-of-bag predictions. The core may have found the
# `mask` of each tree's bag already.
with_out_of_bag <- function(model, set, run, mask = NULL) {
  run <- run["threads"]
  if (is.null(mask)) set$training_rows <- seq_len(set$table$rows)
  predictor <- predictor_for(model, set, run)
  predictor$mask <- mask %||% predictor$mask
  traced <- trace_loss(predictor, set, run)
  with_held_out(model, set, "out-of-bag", traced$scores, run, traced$curve)
}
