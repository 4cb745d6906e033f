texts <- c("{x}", "`b`", "\"q'", "100%s %d", "\\1", "caf\u00e9", "\u975e\u5e38")

for (locale in unique(c("C", Sys.getlocale("LC_CTYPE")))) {
  test_that(paste("odd names and labels stay text in the locale", locale), {
    skip_on_cran()
    skip_if_not(capabilities("cairo"))
    columns <- lapply(seq_along(texts), function(j) {
      texts[ceiling(scatter(1:60, j + 0.5) * 7)]
    })
    data <- list2DF(c(stats::setNames(columns, texts), list(y = columns[[1]])))
    fitted <- function() random_forest(y ~ ., data, trees = 9, seed = 1)
    expected <- fitted()

    withr::local_locale(c(LC_CTYPE = locale, LC_COLLATE = locale))
    model <- fitted()
    expect_identical(model, expected)
    expect_identical(
      verb_failures(model, data, device = grDevices::cairo_pdf), character()
    )
    for (name in texts[1:5]) {
      formula <- eval(call("~", quote(y), call("toupper", as.name(name))))
      expect_refusal(
        predict(cart(formula, data), data["y"]), "missing_column", name
      )
      new <- replace(data, name, "{new} %s")
      expect_one_warning(predict(model, new), "unseen_level", name, "{new} %s")
      expect_true(name %in% record(
        plot(importance(model)),
        device = grDevices::cairo_pdf
      )$text$label)
    }
  })
}
