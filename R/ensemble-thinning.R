# Weights change nothing in a leaf of one class, and a deep tree has few other
# leaves. So a tree that is random anyway keeps a light row only by chance, and
# then weighs it more, which leaves its expected weight as it was.

# The `plan` and the `response` for the core to grow trees on a set's bags. A
# model that goes on says whether it `thins`.
thinned_bags <- function(plan, config, set, thins = NULL) {
  weights <- set$fit_weights
  thins <- thins %||% (plan$leaves_rows_out || config$random_cuts)
  if (thins && !is.null(weights)) {
    plan[c("thins", "chances")] <- list(TRUE, keeping_chances(set))
    weights <- weights / plan$chances
  }
  list(plan = plan, response = core_response(set$y, weights, set$response))
}

# Dropping rows costs accuracy. It is needed most where weights go with the
# response, so those count in full, and the rest only below their mean.
keeping_chances <- function(set) {
  weights <- set$fit_weights
  # A few huge weights must not make all other rows light.
  place <- max(length(weights) - 4, length(weights) %/% 2 + 1)
  weights <- pmin(weights, sort(weights, partial = place)[place])
  bands <- response_bands(set$y, set$response)
  usual <- (class_totals(bands, weights, max(bands)) / tabulate(bands))[bands]
  usual_share <- usual / max(usual)
  # Nor may a rare class leave a tree next to no rows of the others.
  heavy <- max(usual) * sum(usual_share^3) / sum(usual_share^2)
  heavy <- min(heavy, 20 * stats::median(usual))
  pmin(usual / heavy, 1) * pmin(weights / usual, 1)
}
