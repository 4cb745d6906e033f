#' What happens to your data
#'
#' Every copse model takes a data frame as it comes, with text, factors, dates
#' and missing values. It learns once how to read each column, and reads new
#' data the same way: columns by name, and levels by label. The data are never
#' modified, and a row's prediction never depends on the other rows.
#'
#' @section Tables and columns:
#' A data frame, tibble, data.table, matrix or sparse `dgCMatrix` with the same
#' contents gives the same model. A sparse zero is zero. The columns of a matrix
#' without names are called `V1`, `V2` and so on.
#'
#' | Column | Read as |
#' |---|---|
#' | Double, integer, `ts`, a one-column matrix | Numbers, `Inf` included |
#' | Logical | `FALSE` below `TRUE` |
#' | Character (also `glue`), factor | Labels in no order, however many |
#' | Ordered factor | Labels in the order of the levels |
#' | `Date`, `POSIXct`, `POSIXlt` | Numbers, whatever the zone |
#' | `difftime`, `ITime`, lubridate's spans | Numbers, whatever the units |
#' | `integer64` | Numbers, with a warning if two round to one beyond 2^53 |
#' | Labelled, from haven | Its values; those declared missing are missing |
#' | Anything else | An error that names the column |
#'
#' Names and labels are kept as typed. Text is sorted by code point, so the
#' order of its labels does not depend on the locale.
#'
#' Text or a factor with over 20 distinct values, numbering over half of its
#' non-missing entries, is taken for an identifier. It is left out of `.` and of
#' `x`, with a message. Name it in the formula to keep it.
#'
#' @section Signs of a misread file:
#' copse does not parse or repair data. It warns, and names the cause, of:
#'
#' * text that is nearly all numbers (decimal commas, a stray `"?"`);
#' * over 20 labels that are mostly digits among a few recurring words, as
#'   amounts, measures and dates are (`"USD 12.50"`, `"45 yrs"`,
#'   `"01-Jan-2024"`). Codes like `"C85"` or `"store 7"`, and `factor(x)` in a
#'   formula, are labels, as are the levels of a factor that has an order of its
#'   own;
#' * labels that differ only in case or spaces;
#' * a row of totals: the first or last row, or that with the largest response,
#'   if it is the sum of all the others;
#' * a class of up to three rows beside classes ten times as large, and a
#'   response that is 0 or 1 but for one row or a rare code such as 99, unless
#'   `task` is given;
#' * a column that only numbers the rows, if they are sorted by the response and
#'   the formula does not name it;
#' * `groups` that are doubles beyond 2^53. As `integer64` they are exact.
#'
#' Totals and row numbers are looked for in the first ten and the last five
#' predictors.
#'
#' @section Whether rows are really held out:
#' A score flatters a model that has learnt from the rows, or from their like.
#' These give a warning:
#'
#' * **Copies,** as from oversampling or a faulty join: 15% or more of a class's
#'   distinct rows (in regression, of all), or most of its rows, recur with
#'   their response in another group or fold, whatever their row numbers. Rows
#'   that agree by chance, as they do when the predictors take few values, are
#'   told apart by how many also agree in all but one predictor.
#' * **Training rows or groups** among the rows given as `validation` or for
#'   calibration. A model knows the first 2,000 labels of a column of `groups`.
#'   One without held-out predictions knows its rows only as a whole.
#' * **A class with no held-out row.** Metrics that go class by class are then
#'   `NaN`.
#'
#' See also [copse-folds]. No check can find a predictor that gives the response
#' away, or rows that are related in a way that `groups` does not say.
#'
#' @section The response:
#' A factor, character, logical or 0/1 response means classification, and any
#' other means regression; `task` overrides that. Predictions have the
#' response's own type, and in regression an integer becomes a double. Unless
#' `task` says that they are classes, labels are refused if they are mostly
#' distinct, like an identifier's, or if over 200 of them look like numbers.
#'
#' The classes are a factor's levels in their order, or else the sorted values.
#' An unused level has probability 0. Of two classes the second is the positive
#' one, unless `positive` says otherwise. The predicted class is the most
#' probable, and the first of them in a tie. Only one class in all, or an
#' infinite response, is an error.
#'
#' See [copse-survival] for `Surv(time, event)`, and [copse-responses] for
#' `cbind(a, b)` and for ranking.
#'
#' @section Formulas:
#' | Formula | Meaning |
#' |---|---|
#' | `y ~ .` | Every column but the response, `weights`, `groups` and `folds` |
#' | `y ~ . - id` | The same without `id`, which new data then need not have |
#' | `y ~ a + b` | These columns, which must be in `data` |
#' | `y ~ log(a) + I(a / b)` | Terms, computed again on new data |
#' | `y ~ scale(a)` | Scaled by the training mean and standard deviation |
#' | `log(y) ~ .` | Predictions and scores are on the log scale |
#'
#' A term may name your own variables and functions, and the model keeps copies
#' of them. A package's function needs that package wherever you predict. A term
#' sees text as typed, so there `""` is not `NA`.
#'
#' These are refused when you fit: interactions (`a:b`, `a * b`), which trees
#' find by themselves; `offset()`, except by [gradient_boost()] and ensembles of
#' it; a term of several columns, like `poly(a, 2)`;
#' and a term that depends on the other rows, like `rank(a)` or
#' `I(a - mean(a))`. The last is found by trying the term on some of the rows,
#' so a dependence that shows in none of them can pass.
#'
#' @section Missing values:
#' `NA`, `NaN`, and text that is empty or all spaces are missing. No row is
#' dropped for a missing predictor: each split learns which side missing values
#' take, and "missing or not" is itself a candidate split. Rows with a missing
#' response are dropped, with a warning that counts them. Models that are not
#' trees put the training mean or commonest level in place of a missing value,
#' and refuse `Inf`, except that [neural_net()] learns what a missing value
#' means.
#'
#' @section New data:
#' | Case | What happens |
#' |---|---|
#' | Columns in another order, extra columns | The same predictions |
#' | A predictor absent or duplicated | An error that names it |
#' | Other level order; text for a factor, or the reverse | Matched by label |
#' | A label that training never saw | Missing, with a warning |
#' | `NA` where training had none | Takes the heavier child, with a warning |
#' | A column of nothing but `NA` | Missing values of the training type |
#' | A column that was all logical `NA` in training | Its values are ignored |
#' | Text like `"1.5"`, `"TRUE"`, `"2024-01-31"` | Read as the training type |
#' | Text like `"1,5"` or for a time; other changes | An error that shows it |
#' | Zero rows | Zero predictions, of the usual type |
#'
#' @section Weights:
#' `weights` are finite numbers of at least 0, and only their ratios matter. A
#' weight of 0 is the same as deleting the row. They enter both the fit and its
#' scores, while `class_weights` enter only the fit. See [copse-learners].
#'
#' @section Limits:
#' | What | Limit |
#' |---|---|
#' | Rows | 2,147,483,647 |
#' | Columns, and levels of a factor | Memory; 100,000 of each are tested |
#' | The largest size in a numeric response | 0, or from 1e-100 to 1e100 |
#' | Trees, bags or rounds in an ensemble | 1,000,000 |
#' | Rows drawn for one tree | 10 times the rows, or 10,000,000 if more |
#' | Threads | 1,024 |
#' | Candidates in a [grid_search()] | 100,000 |
#' | Values from [shap()], or predictions for [partial_dependence()] | 10^9 |
#' | Weights from [row_weights()] | 10^8 |
#' | Cells of a [confusion_table()] | 10^7 |
#' | Rows times columns for [nearest_neighbors()] | 2^31 |
#' | Rows times columns for [neural_net()] | 2^29 |
#' | Parameters of all its nets | 2^26 |
#' | `max_bins` and classes on [shards()] | 4,096 |
#'
#' Within these, memory is the limit. A fit that is refused memory gives an
#' error, and R carries on. Linux may instead end a process that takes too much,
#' unless it has a cap such as `ulimit -v` sets.
#'
#' @section Conditions:
#' Every error has the class `copse_error`, every warning `copse_warning` and
#' every message `copse_message`, with one of these before it.
#'
#' | Class | Cause |
#' |---|---|
#' | `copse_error_argument` | An argument is unknown or has a bad value |
#' | `copse_error_formula` | A term is refused or fails; no predictors |
#' | `copse_error_missing_column` | The data lack a column |
#' | `copse_error_column` | A column is duplicated, unnamed or unusable |
#' | `copse_error_response` | The response is unusable, or no row is left |
#' | `copse_error_limit` | The request is over a limit, or out of memory |
#' | `copse_error_member` | A member or a fold failed; its own error follows |
#' | `copse_error_member_output` | A [learner()] predicted something unusable |
#' | `copse_error_weak_learner` | [adaboost()]'s first member is too weak |
#' | `copse_error_diverged` | Boosting's scores grow without bound |
#' | `copse_error_worker` | A cluster's worker is lost, or has another copse |
#' | `copse_error_checkpoint` | A checkpoint cannot be used or written |
#' | `copse_error_export` | A part of a model cannot be exported |
#' | `copse_error_slim` | [slim()] has dropped what is needed |
#' | `copse_error_file` | A file cannot be written |
#' | `copse_warning_keeps_rows` | A slim model may still hold rows |
#' | `copse_error_spark`, `copse_warning_spark` | A partition on Spark had one |
#' | `copse_error_no_room` | A plot does not fit on the device |
#' | `copse_error_no_held_out` | The model has no held-out predictions |
#' | `copse_error_damaged_model` | The model is not as it was made |
#' | `copse_error_newer_format` | The model comes from a newer copse |
#' | `copse_warning_missing_response` | Rows were dropped |
#' | `copse_warning_suspect_text` | Text looks misread |
#' | `copse_warning_suspect_response` | A stray value changes the classes |
#' | `copse_warning_suspect_row` | A row looks like a total |
#' | `copse_warning_row_numbers` | A column numbers sorted rows |
#' | `copse_warning_merged_values` | Large integers are rounded to one |
#' | `copse_warning_copied_rows` | Held-out rows have copies in training |
#' | `copse_warning_other_rows` | `folds` seem to be for other rows |
#' | `copse_warning_unweighted` | `validation` lacks the weights |
#' | `copse_warning_monotone` | A term may undo `monotone` on new data |
#' | `copse_warning_link` | Your own `loss` needs a `link` |
#' | `copse_warning_labels_only` | A [learner()] has no probabilities |
#' | `copse_warning_no_intervals` | `tidy()` has no confidence intervals |
#' | `copse_warning_response_in_predictors` | A predictor is the response |
#' | `copse_warning_beyond_follow_up` | `times` lie beyond the training data |
#' | `copse_warning_unseen_level` | New data have a new label |
#' | `copse_warning_new_missing` | New data have a new missing value |
#' | `copse_warning_convergence` | A linear model did not fully converge |
#' | `copse_warning_small_class` | A class has too few rows for its sets |
#' | `copse_warning_none_selected` | No predictor passed the test |
#' | `copse_warning_time_order` | A test ignores the order of time |
#' | `copse_warning_zero_width` | A confidence interval has no width |
#' | `copse_warning_small_folds` | Folds are too small for a metric |
#' | `copse_warning_undefined_metric` | A fold or a class has no score |
#' | `copse_warning_training_rows` | Rows left out seem to have been learnt |
#' | `copse_warning_unlike_shards` | A forest's workers have unlike rows |
#' | `copse_message_left_out` | A column looks like an identifier |
#' | `copse_message_not_spread` | A booster could not use its `cluster` |
#' | `copse_message_training_rows` | [score()] was given training rows |
#'
#' @section What a saved model holds:
#' A model is a list of plain vectors with a format number, so [saveRDS()] and
#' [readRDS()] carry it to another R process, and to every later version of
#' copse. Call `library(copse)` there before you predict. It holds no pointer
#' and none of your environments. It keeps:
#'
#' * the names, types and labels of its columns, and what its terms name;
#' * its trees, whose thresholds and leaves come from the training values;
#' * for a net, up to about 100 training values of each column;
#' * for generated features, the mean response at each level or combination;
#' * if it has held-out predictions, those and each row's response, weight and
#'   fingerprint, by which the verbs recognize training rows in any order, and
#'   in regression a small forest of their errors;
#' * likewise for rows given as `validation`, but no fingerprints;
#' * hashes of the labels in a column of `groups`.
#'
#' Only [nearest_neighbors()] keeps the predictors, but no model is anonymous.
#' What a [learner()] keeps is up to the function that it wraps.
#'
#' @return A model is a list of class `copse_model`. Its element `learner` is
#'   the [learner][copse-learners] that was fitted. Of the others, rely only on
#'   those that a help page names.
#' @examples
#' read_titanic <- function(file) {
#'   read.csv(system.file("extdata", file, package = "copse"))
#' }
#' train <- read_titanic("titanic_train.csv")
#' test <- read_titanic("titanic_test.csv")
#'
#' # The notes say what was left out, and where values are missing.
#' fit <- random_forest(Survived ~ . - PassengerId, train, trees = 50, seed = 1)
#' fit
#'
#' # The order of the columns and the type of the labels do not matter.
#' some <- head(test)
#' predict(fit, some)
#' predict(fit, transform(rev(some), Sex = factor(Sex, c("male", "female"))))
#'
#' # Conditions can be caught by class.
#' some$Sex[1] <- "Male "
#' tryCatch(
#'   predict(fit, some),
#'   copse_warning_unseen_level = function(w) writeLines(conditionMessage(w))
#' )
#' @name copse-data
NULL
