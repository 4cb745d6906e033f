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
  mtry = c("maxfeatures", "colsamplebytree", "featurefraction"),
  min_leaf = c(
    "minsamplesleaf", "minbucket", "mindatainleaf",
    "nminobsinnode", "minchildsamples"
  ),
  min_split = c("minsamplessplit", "minnodesize", "nodesize", "minn"),
  max_depth = c("depth", "treedepth"),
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
  positive = c("poslabel", "eventlevel", "positiveclass"),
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
  hidden = c("hiddenlayersizes", "hiddenunits", "size", "layers", "units"),
  epochs = c("maxiter", "maxit", "nepochs", "rounds"),
  time_limit = c("maxruntimesecs", "timebudget", "timeout")
)

# Options elsewhere that have no counterpart, because copse needs none.
needless_options <- list(
  "Call `importance()` on the fitted model; it needs no option." = "importance",
  "Use `prune`, which is in the criterion's units, not a share of the root's." =
    c("cp", "costcomplexity"),
  "Put `offset()` in the formula." = c("offset", "basemargin", "initscore"),
  "A model stops on its own loss. For other metrics, call `score()`." =
    c("evalmetric", "metric", "metrics", "scoring", "feval"),
  "gbm's counts the splits of a tree, so use `max_leaves`, at one more." =
    "interactiondepth",
  "Use `min_leaf`, which counts rows and not their weights or hessians." =
    c("minchildweight", "minsumhessianinleaf"),
  "Did you mean `mtry`? It counts the columns that each node draws." =
    c("colsamplebynode", "featurefractionbynode"),
  "The classes are read from the response." = c("numclass", "nclass"),
  "Trees are grown on bins, whose number is `max_bins`." = "treemethod",
  "Out-of-bag scores are always computed." = c("oobscore", "ooberror"),
  "Missing values in predictors need no option." = "naaction",
  "Factors and text are always split by level." = c(
    "respectunorderedfactors", "categoricalfeature", "categoricalfeatures",
    "catfeatures", "enablecategorical"
  )
)

# Elsewhere, one argument often takes either a count or a share of these.
amount_arguments <- list(
  columns = list(
    count = c("mtry", "feature_count"), share = "feature_fraction"
  ),
  rows = list(count = "sample_size", share = "sample_fraction")
)

# NULL, unless `ours` is for an amount. Then its `value` tells which is meant.
suggest_amount <- function(ours, known, value) {
  noun <- names(Filter(function(one) ours %in% unlist(one), amount_arguments))
  if (length(noun) == 0) {
    return(NULL)
  }
  offered <- unlist(lapply(amount_arguments[[noun]], intersect, known))
  value <- tryCatch(value, error = function(e) NULL)
  meant <- if (is.numeric(value) && !identical(value, 1)) {
    if (isTRUE(all(value < 1))) "share" else "count"
  }
  if (any(meant %in% names(offered))) {
    return(did_you_mean(quote_name(offered[[meant]])))
  }
  notes <- sprintf("`%s` is a %s of the %s.", offered, names(offered), noun)
  paste(c(did_you_mean(quote_name(ours)), notes), collapse = " ")
}

entries_with <- function(table, key) {
  names(Filter(function(keys) key %in% keys, table))
}

suggest_argument <- function(name, known, value) {
  squash <- function(x) tolower(gsub("[._]", "", x))
  for (ours in known[squash(known) == squash(name)]) {
    return(did_you_mean(quote_name(ours)))
  }
  for (ours in intersect(entries_with(foreign_names, squash(name)), known)) {
    hint <- suggest_amount(ours, known, value)
    return(hint %||% did_you_mean(quote_name(ours)))
  }
  c(
    if ("learner" %in% known && name %in% boosted_tree_names[1:5]) {
      sprintf("Give it to the learner: `learner = cart(%s = )`.", name)
    },
    entries_with(needless_options, squash(name)),
    suggest_name(name, known),
    if (length(known) > 25) "The function's help page lists its arguments.",
    sprintf("The arguments are %s.", enumerate(quote_name(known), most = Inf))
  )[1]
}

# Its `value` is evaluated only if that can improve the hint.
stop_unknown_argument <- function(name, known, value = NULL) {
  if (length(known) == 0) {
    stop_copse("argument", "There are no arguments other than the model.")
  }
  if (!nzchar(name)) {
    stop_copse(
      "argument",
      "An argument has no name.",
      sprintf("Name it as one of %s.", enumerate(quote_name(known), "or", 15))
    )
  }
  stop_copse(
    "argument",
    sprintf("There is no argument %s.", quote_name(name)),
    suggest_argument(name, known, value)
  )
}

# Stops if the calling function's `...` caught anything.
check_dots_empty <- function() {
  dots <- substitute(list(...), parent.frame())
  if (length(dots) > 1) {
    known <- names(formals(sys.function(sys.parent())))
    name <- rlang::names2(as.list(dots))[2]
    frame <- parent.frame()
    stop_unknown_argument(
      name, setdiff(known[-1], "..."), eval(quote(..1), frame)
    )
  }
}
