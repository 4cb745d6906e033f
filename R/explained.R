# What explanations are of: the response, or some of the probabilities.

# A matrix that picks the scores to explain, named if there are several.
explained_outputs <- function(response) {
  outputs <- output_count(response)
  mix <- diag(outputs)[, kept_outputs(outputs), drop = FALSE]
  if (outputs > 2) name_classes(mix, response) else mix
}

score_scale <- function(response) {
  switch(min(output_count(response), 3),
    response$name,
    paste("the probability of", quote_text(response$classes[2])),
    "each class's probability"
  )
}

logit_scale <- function(classes) {
  if (length(classes) > 2) {
    return("each class's logit")
  }
  paste("the log odds of", quote_text(classes[length(classes)]))
}

# The numbers up to `count`, in batches that make a prediction worth its
# overhead, if each stands for so many `cells` of a table.
in_batches <- function(count, cells) {
  split(seq_len(count), seq_len(count) %/% ceiling(2e6 / cells))
}
