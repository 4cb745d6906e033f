# Fits a forest to the Titanic passengers and writes a Kaggle submission.
# Usage: Rscript tools/titanic.R

source("tools/setup.R")
install_copse()
library(copse)

read_shipped <- function(file) {
  read.csv(system.file("extdata", file, package = "copse"))
}
train <- read_shipped("titanic_train.csv")
test <- read_shipped("titanic_test.csv")

fit <- random_forest(Survived ~ . - PassengerId, train, seed = 1)
print(fit)
cat("\n")
print(importance(fit))
cat("\n")

# This warns: one test passenger has no Fare, which no training row lacks.
survived <- predict(fit, test)

submission <- data.frame(PassengerId = test$PassengerId, Survived = survived)
write.csv(submission, "submission.csv", quote = FALSE, row.names = FALSE)
cat("Wrote", nrow(submission), "predictions to submission.csv\n")
