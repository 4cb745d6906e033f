#' Bagging of any learner
#'
#' Bagging (bootstrap aggregating) fits a learner to many random samples of the
#' data, called *bags*, and averages the predictions of the fitted models,
#' called *members*. Averaging reduces variance, so bagging helps most with an
#' unstable learner, such as a deep tree. The default is 50 trees, each on a
#' bootstrap sample of the rows. Columns can be sampled too.
#'
#' As in a [forest][random_forest], each row gets an out-of-bag prediction from
#' the members that were not trained on it, so `score(fit)` needs no test set.
#' [members()] shows each member's rows and columns. Bagged [cart()] trees share
#' one set of bins, and are as fast as a forest.
#'
#' @inheritParams random_forest
#' @param learner A [learner][copse-learners]: what to fit to each bag.
#' @param bags A whole number up to 1,000,000: how many members to fit.
#' @param replace `TRUE` or `FALSE`: whether rows are sampled with replacement.
#' @param sample_fraction,sample_size The size of each bag: a positive number
#'   for a share of the rows, or a whole number for a count, respectively. A
#'   vector named by class samples each class separately. With `groups`, whole
#'   groups are drawn and counted instead of rows.
#' @param replace_features `TRUE` or `FALSE`: whether columns are sampled with
#'   replacement.
#' @param feature_fraction,feature_count How many columns each bag has: a number
#'   above 0 and up to 1 for a share of the columns, or a whole number for a
#'   count, respectively.
#' @param vote A string, for classification. `"soft"` averages the members'
#'   probabilities. `"hard"` gives each member one vote for its most probable
#'   class, and reports the shares of the votes as probabilities.
#' @return A model of class `copse_bagging` or, without data, a learner.
#' @references Breiman (1996). Bagging predictors. \doi{10.1007/BF00058655}
#' @examples
#' fit <- bagging(Species ~ ., iris,
#'   learner = nearest_neighbors(k = 3), bags = 5,
#'   sample_fraction = 0.8, feature_count = 3, seed = 1
#' )
#' fit
#' members(fit)[[1]]$bag$columns
#'
#' bagging(mpg ~ ., mtcars, learner = learner(lm), bags = 20, feature_count = 3)
#' @export
bagging <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                    learner = cart(), bags = 50, replace = TRUE,
                    sample_fraction = 1, sample_size = NULL,
                    replace_features = FALSE, feature_fraction = 1,
                    feature_count = NULL, vote = "soft", weights = NULL,
                    class_weights = NULL, groups = NULL, task = NULL,
                    positive = NULL, seed = NULL, threads = NULL,
                    cluster = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("bagging", "Bagging"))
}

#' @export
check_settings.copse_bagging_learner <- function(learner) {
  settings <- learner$settings
  check_is_learner(settings$learner, "`learner`")
  check_count(settings$bags, "bags", max = max_members)
  check_sampling_settings(settings)
  check_vote(settings$vote)
  check_flag(settings$replace_features, "replace_features")
  check_feature_amount(settings, unset = 1)
}

#' @export
abilities.copse_bagging_learner <- function(learner) {
  new_abilities(
    all_tasks,
    columns = learner$settings$vote == "soft", offset = TRUE, size = "bags"
  )
}

plan_bagging <- function(settings, set) {
  columns <- column_count(set)
  count <- feature_amount(settings, set, 1)
  sampler <- new_sampler(columns, count, settings$replace_features)
  plan_bags(settings$bags, settings, set, sampler)
}

#' @export
training_job.copse_bagging_learner <- function(learner, set, run) {
  tree <- learner$settings$learner
  if (!abilities(tree)$core_tree) {
    return(NULL)
  }
  plan <- plan_bagging(learner$settings, set)
  config <- with_error_context("The bagged tree", {
    of_one_bag <- set_columns(set, seq_len(plan$columns$sizes))
    tree_config(
      tree$settings, member_set(of_one_bag, tree, 0),
      list(draws_responses = TRUE)
    )
  })
  tree_job(learner, set, config, plan, "copse_bagging")
}

#' @export
train.copse_bagging_learner <- function(learner, set, run) {
  train_bags(learner, set, run)
}

#' @export
continue_model.copse_bagging <- function(model, learner, set, run) {
  if (is.null(model[["members"]])) {
    return(NextMethod())
  }
  check_can_be_refitted(learner)
  train_bags(learner, set, run, model)
}

# Trains the bags that an `earlier` model lacks.
train_bags <- function(learner, set, run, earlier = NULL) {
  plan <- plan_bagging(learner$settings, set)
  done <- length(earlier$members)
  describe <- function(number, set) {
    i <- done + number
    bag <- draw_bag(plan, i)
    list(
      learner = reseeded(learner$settings$learner, set, i),
      columns = bag$columns, label = member_label(NULL, i),
      set = set_rows(set_columns(set, bag$columns), bag$rows)
    )
  }
  keep <- function(model, task, run) list(model = model, columns = task$columns)
  trained <- train_each(plan$count - done, describe, set, run, keep)
  model <- new_ensemble(
    learner, set, c(earlier$members, lapply(trained, `[[`, "model")),
    "copse_bagging",
    member_columns =
      c(earlier$member_columns, lapply(trained, `[[`, "columns")),
    plan = kept_plan(plan)
  )
  hold_out <- set$hold_out && plan$leaves_rows_out
  if (hold_out) with_out_of_bag(model, set, run) else model
}

#' @export
describe_structure.copse_bagging <- function(model) {
  plan <- plan_of(model)
  drawn <- function(sampler, unit) {
    paste0(
      count_of(sum(sampler$sizes), unit),
      if (sampler$replace) " drawn with replacement"
    )
  }
  c(
    Members = sprintf(
      "%s of %s%s", count_of(plan$count, "bag"),
      describe_learner(model$learner$settings[["learner"]]),
      describe_vote(model)
    ),
    Bags = paste0(
      drawn(plan$rows, if (is.null(plan$rows$unit_of_row)) "row" else "group"),
      "; ", drawn(plan$columns, "column")
    )
  )
}
