#' Glossary
#'
#' The terms that this manual uses, with the names that textbooks and other
#' packages give them. `vignette("switching")` translates the names of functions
#' and arguments, and [copse-metrics] defines the metrics.
#'
#' @section Data and models:
#' * **Response**: the column to predict. Also called the outcome, target, label
#'   or `y`. See [copse-data].
#' * **Predictor**: a column to predict from. Also called a feature, covariate
#'   or input. In this manual a *feature* is usually a column that copse derives
#'   from the predictors, as in [with_features()].
#' * **Task**: the kind of prediction: classification (a class), regression (a
#'   number), [survival][copse-survival] or [ranking][copse-responses].
#' * **Positive class**: of two classes, the one that metrics such as recall
#'   refer to. It is the second level, unless you set `positive`. tidymodels
#'   calls it the event level. See [copse-metrics].
#' * **Case weight**: how much a row counts in fitting and scoring. It is
#'   `sample_weight` in scikit-learn. See `weights` in [copse-learners].
#' * **Setting**: an argument that you choose before fitting, such as
#'   `max_depth`. Also called a hyperparameter or tuning parameter.
#'   [grid_search()] and [random_search()] try *candidates*, which are
#'   combinations of settings.
#' * **Learner**: a method and its settings, not yet fitted, such as
#'   `random_forest(trees = 100)`. It is a model specification in tidymodels and
#'   an unfitted estimator in scikit-learn. See [copse-learners].
#' * **Model**: the result of fitting a learner to data. Also called a fit or a
#'   fitted estimator. [predict()][predict.copse_model] and [score()] take one.
#'
#' @section Trees:
#' * **Node, split**: a node is a set of rows in a tree, and the *root* node has
#'   them all. A split divides a node in two by a condition such as `age <= 30`,
#'   where 30 is the *cut*, threshold or split point. See [cart()].
#' * **Leaf**: a node that is not split. It holds the prediction for the rows
#'   that reach it. Also called a terminal node. See [tree_table()].
#' * **Depth**: the largest number of splits between the root and a leaf. See
#'   `max_depth` in [cart()].
#' * **Stump**: a tree with one split, as from [cart()] with `max_depth = 1`.
#' * **Impurity**: how mixed the responses in a node are. For classes with
#'   shares `p`, the Gini impurity is `1 - sum(p^2)` and the entropy is
#'   `-sum(p * log2(p))`. For numbers it is the variance. A split's *gain* is
#'   how much it lowers the impurity. See `criterion` in [cart()].
#' * **Bin**: a range of a numeric predictor's values that a tree treats as one
#'   value. Splitting only between bins is faster, and is known as the histogram
#'   method. See `max_bins` in [cart()], which is `max_bin` in LightGBM.
#'
#' @section Ensembles:
#' * **Ensemble**: a model that combines the predictions of several models. See
#'   `vignette("ensembles")`.
#' * **Member**: one of the models in an ensemble, such as a tree of a forest.
#'   Also called a base learner, base estimator or, in boosting, weak learner.
#'   See [members()].
#' * **Bag**: the rows drawn at random to fit one member. Drawn with
#'   replacement, they are a bootstrap sample. [bagging()], short for bootstrap
#'   aggregating, averages members that each have their own bag.
#' * **Forest**: an average of randomized trees, each of which tries only `mtry`
#'   randomly chosen predictors at a split. See [random_forest()].
#' * **Booster**: an ensemble whose members are fitted one after another, each
#'   to correct the errors of those before it. See [adaboost()] and
#'   [gradient_boost()], whose method is also called GBM or GBDT.
#' * **Stack**: an ensemble that learns how to combine its members from their
#'   out-of-fold predictions. Also called stacked generalization or a super
#'   learner. See [stacking()].
#'
#' @section Boosting:
#' * **Round**: one step of boosting, which adds one member. Also called an
#'   iteration or stage. `rounds` in [gradient_boost()] is `nrounds` in xgboost
#'   and `n_estimators` in scikit-learn.
#' * **Learning rate**: the factor that scales each round's contribution:
#'   `new = old + learning_rate * tree`. Also called shrinkage, or `eta` in
#'   xgboost. See [gradient_boost()].
#' * **Loss**: the measure of error that fitting makes small, such as the
#'   squared error `(y - prediction)^2`. Also called the objective or cost
#'   function. See `loss` in [gradient_boost()].
#' * **Link, raw score**: the raw score is a model's output before it becomes a
#'   probability or a mean. The link relates the two, as in [glm()]: with the
#'   logit link, the raw score is the log odds `log(p / (1 - p))`. Also called
#'   the linear predictor, or the margin in xgboost. See `type = "link"` in
#'   [predict()][predict.copse_model].
#' * **Gradient**: the derivative of a row's loss with respect to its raw score.
#'   The negative gradient is also called the pseudo-residual. For half the
#'   squared error, that is the ordinary residual. See [gradient_boost()].
#' * **Hessian**: the second derivative of a row's loss. A Newton step gives a
#'   leaf the value `-sum(gradient) / (sum(hessian) + l2)`, where `l2` is a
#'   penalty. See `method` in [gradient_boost()].
#' * **Early stopping**: ending the fit once the held-out loss has not fallen
#'   for `patience` rounds, which is `early_stopping_rounds` in xgboost. See
#'   [gradient_boost()].
#'
#' @section Judging a model:
#' * **Metric**: a number that measures predictions against the truth, such as
#'   accuracy. Its value is a *score*. See [score()] and [copse-metrics].
#' * **Held-out**: not used to fit the model that predicts it. Test, validation,
#'   out-of-bag and out-of-fold rows are all held out. Also called
#'   out-of-sample. See [score()].
#' * **Training error**: the error on the rows that the model was fitted to,
#'   which is usually lower than on new rows. Also called the in-sample or
#'   resubstitution error. See `held_out = FALSE` in [score()].
#' * **Out-of-bag** (OOB): a row's out-of-bag prediction uses only the members
#'   whose bags do not contain it. See [random_forest()].
#' * **Fold**: one of the parts into which k-fold cross-validation divides the
#'   rows. Each fold in turn is predicted by a model fitted to the others. See
#'   [cross_validate()].
#' * **Out-of-fold** (OOF): a row's out-of-fold prediction comes from the model
#'   that was fitted without its fold, as from scikit-learn's
#'   `cross_val_predict`. See [cross_validate()] and [stacking()].
#'
#' @section Uncertainty and explanation:
#' * **Calibration**: agreement between predicted probabilities and observed
#'   shares. Of the rows given a probability of 0.2, a fifth should be of that
#'   class. Also called reliability. See [calibration_table()] and
#'   [calibrate_probabilities()]. The `calibration` argument of
#'   [predict()][predict.copse_model] is different: it takes held-out rows for
#'   conformal prediction.
#' * **Threshold**: the probability from which a model predicts the positive
#'   class. Also called the cutoff. See [set_threshold()].
#' * **Conformal interval**: a prediction interval whose width comes from the
#'   model's errors on held-out rows. Its *coverage* is the share of new
#'   responses that fall inside it. See [copse-uncertainty].
#' * **Importance**: how much a model relies on a predictor. Permutation
#'   importance is the rise in error when the predictor is shuffled. Impurity
#'   importance adds up the gains of its splits, and is also called mean
#'   decrease in impurity (MDI). See [importance()].
#' * **Partial dependence**: the mean prediction when every row is given the
#'   same value of a predictor, as a function of that value. One row's curve is
#'   its individual conditional expectation (ICE). See [partial_dependence()].
#' * **SHAP value**: one predictor's contribution to one row's prediction, such
#'   that `prediction = baseline + sum(values)`. For a booster, that prediction
#'   is the raw score. Also called a Shapley value, or `predcontrib` in xgboost.
#'   See [shap()].
#'
#' @section Survival and large data:
#' * **Censored**: a time to an event is (right-)censored if the event had not
#'   happened when observation ended. See [copse-survival].
#' * **Shard**: a part of a table, such as one file, that is read by a *worker*,
#'   which is an R process in a cluster. Also called a partition. The *driver*
#'   is the R session that directs the workers. See [shards()].
#' @name copse-glossary
NULL
