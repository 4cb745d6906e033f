# Regenerates the Titanic tables in inst/extdata from the package `titanic`.
# Usage: Rscript tools/titanic-data.R

source("tools/setup.R")
install_required("titanic")

# As in Kaggle's files, only names are quoted and missing values are empty.
write_as_kaggle <- function(data, path) {
  writeLines(paste(names(data), collapse = ","), path)
  utils::write.table(
    data, path,
    append = TRUE, sep = ",", na = "", row.names = FALSE, col.names = FALSE,
    quote = match("Name", names(data)), qmethod = "double"
  )
}

write_as_kaggle(titanic::titanic_train, "inst/extdata/titanic_train.csv")
write_as_kaggle(titanic::titanic_test, "inst/extdata/titanic_test.csv")
