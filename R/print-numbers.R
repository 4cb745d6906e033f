# Numbers as text, with the digits that matter.

format_each <- function(x, digits) {
  vapply(x, format, "", digits = digits, scientific = 4)
}

# How many leading digits the numbers have in common.
shared_digits <- function(x) {
  x <- x[is.finite(x)]
  spread <- if (length(x) > 0) diff(range(x)) else 0
  if (spread > 0) max(0, floor(log10(max(abs(x)) / spread))) else 0
}

# With digits enough to tell the nodes apart.
format_means <- function(means) {
  if (is.object(means)) {
    # For a date-time, `digits` counts the decimals of its seconds.
    digits <- if (inherits(means, "POSIXct")) 0 else 4
    return(trimws(format(means, digits = digits)))
  }
  format_each(means, min(15, 4 + shared_digits(means)))
}

# In full if the data were round numbers, since then each digit may matter, and
# never without its fraction, which is what parts neighbouring whole numbers.
format_cut <- function(x, digits = 6) {
  if (!is.finite(x)) {
    return(format(x))
  }
  is_round <- signif(x, 12) == signif(x, 15)
  digits <- min(15, if (is_round) 12 else max(digits, log10(abs(x)) + 4))
  if (abs(x) >= 1e11 && abs(x) <= 2^53) digits <- 17
  format(x, digits = floor(digits), scientific = 4)
}

# Each by itself, since metrics have different units.
format_scores <- function(scores) {
  ordinary <- abs(scores) >= 0.1 & abs(scores) < 10 | scores == 0
  ifelse(ordinary %in% TRUE, sprintf("%.3f", scores), format_each(scores, 3))
}

format_p <- function(p) {
  ifelse(is.na(p), "", ifelse(p < 1e-4, "<0.0001", format_each(p, 2)))
}

# It never rounds up to 100%.
format_share <- function(share) {
  percent <- sprintf("%.0f%%", 100 * share)
  replace(percent, percent == "100%" & share < 1, ">99%")
}

# One number of decimals for all, which gives a typical value `digits` digits.
format_aligned <- function(x, digits) {
  sizes <- abs(x[is.finite(x) & x != 0])
  typical <- max(stats::median(sizes), sizes / 100, 0, na.rm = TRUE)
  if (typical >= 1e-5) {
    x <- round(x, max(0, digits - 1 - floor(log10(typical))))
    digits <- 15
  }
  format(x, digits = digits, scientific = 4, trim = TRUE)
}
