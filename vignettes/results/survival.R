# The survival benchmark's ratios, as geometric means over its tables.
survival_targets <- function(results) {
  of <- function(measure, contenders) {
    each <- split(results[[measure]], results$contender)[contenders]
    exp(mean(log(do.call(pmin, each))))
  }
  loss <- function(ours, theirs) of("loss", ours) / of("loss", theirs)
  speed <- function(theirs) of("seconds", theirs) / of("seconds", "forest")
  data.frame(
    ratio = c(
      "Forest's score to the better of ranger's and randomForestSRC's",
      "Forest's speed to ranger's", "Forest's speed to randomForestSRC's",
      "Booster's score to Cox's", "auto_ensemble()'s score to the best peer's"
    ),
    measured = c(
      loss("forest", c("ranger", "rfsrc")), speed("ranger"), speed("rfsrc"),
      loss("booster", "cox"), loss("auto", c("cox", "ranger", "rfsrc"))
    ),
    target = c("<= 1", ">= 20", ">= 5", "<= 1", "<= 1")
  )
}
