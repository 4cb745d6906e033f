#' What happens to your data
#'
#' Every copse model accepts a data frame as it is, with text, factors, dates
#' and missing values. You need no dummy variables, scaling or imputation. The
#' model records how it read each column, and reads new data the same way:
#' columns by name, and levels by label. Your data are never modified, and a
#' row's prediction never depends on the other rows.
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
#' | Character (also `glue`), factor | Unordered labels, any number of them |
#' | Ordered factor | Labels in the order of the levels |
#' | `Date`, `POSIXct`, `POSIXlt` | Numbers, whatever the zone |
#' | `difftime`, `ITime`, lubridate's spans | Numbers, whatever the units |
#' | `integer64` | Numbers, with a warning if rounding beyond 2^53 merges two |
#' | Labelled, from haven | Its values; those declared missing are missing |
#' | Anything else | An error that names the column |
#'
#' Names and labels are kept as typed. Text is sorted by Unicode code point, so
#' the order of its labels does not depend on the locale.
#'
#' A text or factor column is treated as an identifier if it has over 20
#' distinct values, and more than half as many distinct values as non-missing
#' entries. An identifier is left out of `.` and of `x`, with a message. Name
#' the column in the formula to keep it.
#'
#' @section Signs of a misread file:
#' copse does not parse or repair data, but it warns about these signs of a
#' faulty import, and names the cause:
#'
#' * Text that is nearly all numbers (decimal commas, a stray `"?"`).
#' * Over 20 labels that look like amounts, measures or dates: mostly digits,
#'   with a few recurring words (`"USD 12.50"`, `"45 yrs"`, `"01-Jan-2024"`).
#'   There is no warning for codes like `"C85"` or `"store 7"`, for `factor(x)`
#'   in a formula, or for a factor whose levels have an order of their own.
#' * Labels that differ only in case or spaces.
#' * A row of totals, which is the sum of all other rows. The first row, the
#'   last row and the row with the largest response are checked.
#' * Unless `task` is given: a class of up to three rows beside classes ten
#'   times as large, or a response that is 0 or 1 except for one row or a rare
#'   code such as 99.
#' * A column of row numbers, if the rows are sorted by the response and the
#'   formula does not name the column.
#' * `groups` that are doubles beyond 2^53. Use `integer64`, which is exact.
#'
#' Only the first ten and the last five predictors are checked for totals and
#' row numbers.
#'
#' @section Whether rows are really held out:
#' A score is optimistic if the model was trained on the test rows, or on rows
#' related to them. This is *data leakage*. copse warns in these cases:
#'
#' * **Duplicate rows,** as from oversampling or a faulty join. The warning
#'   comes if 15% or more of a class's distinct rows (in regression, of all
#'   distinct rows), or most of its rows, recur with the same response in
#'   another group or fold, ignoring row numbers. Rows can also match by chance
#'   when the predictors take few values. To allow for chance, copse counts how
#'   many rows match in all but one predictor.
#' * **Training rows or groups** among the rows given as `validation` or for
#'   calibration. A model remembers the first 2,000 labels of a column of
#'   `groups`. A model without held-out predictions recognizes only its complete
#'   training set.
#' * **A class with no held-out row.** Per-class metrics are then `NaN`.
#'
#' See also [copse-folds]. No check can find a predictor that leaks the
#' response, or related rows that you have not marked with `groups`.
#'
#' @section The response:
#' A factor, character, logical or 0/1 response means classification, and any
#' other means regression. Set `task` to override this rule. Predictions have
#' the same type as the response, except that in regression an integer becomes a
#' double.
#'
#' The classes are a factor's levels in their order, or else the sorted values.
#' An unused level has probability 0. With two classes, the second is the
#' positive class, unless you set `positive`. The predicted class is the most
#' probable one (the first, in a tie).
#'
#' A response with only one class, or with an infinite value, is an error.
#' Unless `task` asks for classification, so is a response whose labels are
#' mostly distinct, like an identifier's, or include over 200 that look like
#' numbers.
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
#' A term may use your own variables and functions, and the model keeps copies
#' of them. If a term uses a package's function, you need that package wherever
#' you predict. A term sees text as typed, so within a term `""` is not `NA`.
#'
#' These terms give an error when you fit:
#'
#' * Interactions (`a:b`, `a * b`), which trees find by themselves.
#' * `offset()`, except in [gradient_boost()] and ensembles of boosters.
#' * A term with several columns, like `poly(a, 2)`.
#' * A term that depends on the other rows, like `rank(a)` or `I(a - mean(a))`.
#'   The check evaluates the term on some of the rows, so it can miss a
#'   dependence that does not show in them.
#'
#' @section Missing values:
#' `NA`, `NaN`, and text that is empty or all spaces are missing. Rows with a
#' missing response are dropped, with a warning that counts them. No row is
#' dropped for a missing predictor:
#'
#' * In trees, each split learns which side missing values go to, and "missing
#'   or not" is itself a candidate split.
#' * [neural_net()] learns an embedding for missing values.
#' * Other models impute the training mean or the most common level.
#'
#' Models that are not trees do not accept `Inf`.
#'
#' @section New data:
#' | Case | What happens |
#' |---|---|
#' | Columns in another order, extra columns | The same predictions |
#' | A predictor absent or duplicated | An error that names it |
#' | Other level order; text for a factor, or the reverse | Matched by label |
#' | A label that training never saw | Missing, with a warning |
#' | `NA` where training had none | Goes to the child with more weight; warns |
#' | A column of nothing but `NA` | Missing values of the training type |
#' | A column that was all logical `NA` in training | Its values are ignored |
#' | Text like `"1.5"`, `"TRUE"`, `"2024-01-31"` | Read as the training type |
#' | Text like `"1,5"`, or for a time; other type changes | An error shows it |
#' | Zero rows | Zero predictions, of the usual type |
#'
#' @section Weights:
#' `weights` are finite numbers of at least 0, and only their ratios matter. A
#' weight of 0 is the same as deleting the row. `weights` affect both the fit
#' and its scores, while `class_weights` affect only the fit. See
#' [copse-learners].
#'
#' @section Limits:
#' | What | Limit |
#' |---|---|
#' | Rows | 2,147,483,647 |
#' | Columns, and levels of a factor | Memory; 100,000 of each are tested |
#' | Largest absolute value of a numeric response | 0, or 1e-100 to 1e100 |
#' | Trees, bags or rounds in an ensemble | 1,000,000 |
#' | Rows drawn for one tree | 10 times the rows, or 10,000,000 if more |
#' | Threads | 1,024 |
#' | Candidates in a [grid_search()] | 100,000 |
#' | Values from [shap()], or predictions for [partial_dependence()] | 10^9 |
#' | Weights from [row_weights()] | 10^8 |
#' | Cells of a [confusion_table()] | 10^7 |
#' | Rows times columns for [nearest_neighbors()] | 2^31 |
#' | Rows times columns for [neural_net()] | 2^29 |
#' | Parameters of all nets in a [neural_net()] | 2^26 |
#' | `max_bins` and classes on [shards()] | 4,096 |
#'
#' Within these limits, only memory matters. If a fit cannot allocate memory,
#' you get an error and R keeps running. Linux may instead kill a process that
#' uses too much memory, unless you set a cap, as with `ulimit -v`.
#'
#' @section Conditions:
#' To handle a condition with [tryCatch()], use its class. Every error has the
#' class `copse_error`, every warning `copse_warning` and every message
#' `copse_message`, preceded by one of these more specific classes.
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
#' | `copse_error_spark`, `copse_warning_spark` | Raised in a Spark partition |
#' | `copse_error_no_room` | A plot does not fit on the device |
#' | `copse_error_no_held_out` | The model has no held-out predictions |
#' | `copse_error_damaged_model` | The model was altered or corrupted |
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
#' | `copse_warning_training_rows` | Held-out rows seem to be training rows |
#' | `copse_warning_unlike_shards` | A forest's workers hold dissimilar rows |
#' | `copse_message_left_out` | A column looks like an identifier |
#' | `copse_message_not_spread` | A booster could not use its `cluster` |
#' | `copse_message_training_rows` | [score()] was given training rows |
#'
#' @section What a saved model holds:
#' Save a model with [saveRDS()] and load it with [readRDS()], in any R process
#' and any later version of copse. Call `library(copse)` before you predict. A
#' model is a list of plain vectors with a format number, and holds no pointer
#' and none of your environments. It stores:
#'
#' * the names, types and labels of its columns, and the variables and functions
#'   that its formula terms use;
#' * its trees, whose thresholds and leaves come from the training values;
#' * for a net, up to about 100 training values of each column;
#' * for generated features, the mean response at each level or combination;
#' * any held-out predictions, with each row's response, weight and fingerprint
#'   (a hash by which copse recognizes training rows in any order), and in
#'   regression a small forest fitted to the held-out errors;
#' * the same for rows given as `validation`, but without fingerprints;
#' * hashes of the labels in a column of `groups`.
#'
#' Only [nearest_neighbors()] stores the predictors, but no model is anonymous.
#' What a [learner()] stores depends on the function that it wraps.
#'
#' @return A model is a list of class `copse_model`. Its element `learner` is
#'   the [learner][copse-learners] that was fitted. Rely on other elements only
#'   if a help page names them.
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
