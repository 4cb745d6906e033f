# The names that other packages give to our arguments, in lower case and
# without dots or underscores.
foreign_names <- list(
  trees = c("nestimators", "ntree", "ntrees", "numtrees", "nrounds", "rounds"),
  bags = c("nestimators", "nbagg", "times", "mfinal", "trees"),
  rounds = c(
    "nestimators", "nrounds", "ntrees", "ntree", "numtrees", "trees", "mfinal",
    "numiterations", "numboostround", "maxiter", "iterations", "niter", "mstop"
  ),
  learning_rate = c("eta", "shrinkage", "learnrate", "nu"),
  loss = c("objective", "distribution", "family", "lossfunction", "obj"),
  algorithm = "coeflearn",
  l1 = c("alpha", "regalpha", "lambdal1"),
  min_gain = c("gamma", "minsplitgain", "mingaintosplit", "lossreduction"),
  monotone = c("monotoneconstraints", "monotoniccst", "varmonotone"),
  interactions = c("interactionconstraints", "interactioncst"),
  validation = c(
    "validationfraction", "evalset", "evals", "watchlist", "valids",
    "earlystopping"
  ),
  patience = c("earlystoppingrounds", "niternochange", "stopiter"),
  quantiles = c("quantile", "quantilealpha", "probs"),
  power = "tweedievariancepower",
  learner = c("estimator", "baseestimator", "baselearner"),
  learners = c("estimators", "models", "sllibrary"),
  final = c("finalestimator", "metalearner"),
  feature_fraction = c("maxfeatures", "colsamplebytree", "mtry", "rsm"),
  replace_features = "bootstrapfeatures",
  vote = "voting",
  k = c("nneighbors", "neighbors"),
  kernel = "weightfunc",
  l2 = c(
    "lambda", "alpha", "c", "penalty", "decay", "reglambda", "lambdal2",
    "l2regularization", "l2leafreg"
  ),
  standardize = c("scale", "normalize", "standardise"),
  folds = c("cv", "nfolds", "nfold", "cvfolds", "v", "k", "resamples"),
  grid = c("paramgrid", "tunegrid"),
  mtry = c(
    "maxfeatures", "colsamplebynode", "colsamplebytree", "featurefraction",
    "featurefractionbynode"
  ),
  min_leaf = c(
    "minsamplesleaf", "minbucket", "mindatainleaf",
    "nminobsinnode", "minchildsamples", "minchildweight"
  ),
  min_split = c("minsamplessplit", "minnodesize", "nodesize", "minn"),
  max_depth = c("depth", "treedepth", "interactiondepth"),
  max_leaves = c("maxleafnodes", "maxnodes", "numleaves"),
  max_bins = "maxbin",
  criterion = c("splitrule", "parms"),
  prune = "ccpalpha",
  replace = "bootstrap",
  sample_fraction = c("subsample", "bagfraction", "baggingfraction"),
  sample_size = c("sampsize", "maxsamples", "strata"),
  weights = c("caseweights", "sampleweight", "weight"),
  class_weights = c("classweight", "classwt", "scaleposweight"),
  task = c("classification", "probability", "mode", "objective"),
  seed = c("randomstate", "randomseed"),
  threads = c("njobs", "numthreads", "nthread", "nthreads", "ncores"),
  progress = c("verbose", "verbosity", "dotrace"),
  y = c("label", "target"),
  newdata = c("data", "x", "newx"),
  data = c("newdata", "x"),
  members = c(
    "ntrees", "numtrees", "trees", "rounds", "numiteration", "iterationrange"
  ),
  type = c("predictall", "probability"),
  method = c("type", "importancetype"),
  metric = c("metrics", "scoring", "evalmetric"),
  random_cuts = "extratrees",
  time_limit = c("maxruntimesecs", "timebudget", "timeout")
)

# Options elsewhere that have no counterpart, because copse needs none.
needless_options <- list(
  "Call `importance()` on the fitted model; it needs no option." = "importance",
  "Use `prune`, which is in the criterion's units, not a share of the root's." =
    c("cp", "costcomplexity"),
  "Put `offset()` in the formula." = c("offset", "basemargin", "initscore"),
  "Out-of-bag scores are always computed." = c("oobscore", "ooberror"),
  "Missing values in predictors need no option." = "naaction",
  "Factors are always split by level." = "respectunorderedfactors"
)

entries_with <- function(table, key) {
  names(Filter(function(keys) key %in% keys, table))
}

suggest_argument <- function(name, known) {
  squash <- function(x) tolower(gsub("[._]", "", x))
  ours <- c(
    known[squash(known) == squash(name)],
    intersect(entries_with(foreign_names, squash(name)), known)
  )
  if (length(ours) > 0) {
    return(did_you_mean(quote_name(ours[1])))
  }
  c(
    if ("learner" %in% known && name %in% boosted_tree_names[1:5]) {
      sprintf("Give it to the learner: `learner = cart(%s = )`.", name)
    },
    entries_with(needless_options, squash(name)),
    suggest_name(name, known),
    sprintf("The arguments are %s.", enumerate(quote_name(known), most = Inf))
  )[1]
}

stop_unknown_argument <- function(name, known) {
  if (length(known) == 0) {
    stop_copse("argument", "There are no arguments other than the model.")
  }
  if (!nzchar(name)) {
    stop_copse(
      "argument",
      "An argument has no name.",
      sprintf("Name it as one of %s.", enumerate(quote_name(known), "or", Inf))
    )
  }
  stop_copse(
    "argument",
    sprintf("There is no argument %s.", quote_name(name)),
    suggest_argument(name, known)
  )
}

# Stops if the calling function's `...` caught anything, without evaluating it.
check_dots_empty <- function() {
  dots <- substitute(list(...), parent.frame())
  if (length(dots) > 1) {
    known <- names(formals(sys.function(sys.parent())))
    name <- rlang::names2(as.list(dots))[2]
    stop_unknown_argument(name, setdiff(known[-1], "..."))
  }
}
