template:
  bootstrap: 5

articles:
  - title: Learn
    navbar: ~
    contents: [ensembles, explaining, decisions, survival]
  - title: Use
    navbar: ~
    contents: [deploying, clusters, switching, benchmarks]

reference:
  - title: Start here
    contents: [copse-glossary, copse-data, copse-learners, auto_ensemble]
  - title: Fit a model
    contents:
      [cart, random_forest, gradient_boost, adaboost, linear_model, neural_net,
       nearest_neighbors, learner]
  - title: Combine and extend models
    contents: [bagging, voting, stacking, with_features, add_members]
  - title: Predict and decide
    contents:
      [predict.copse_model, copse-uncertainty, calibrate_probabilities,
       set_threshold]
  - title: Score
    contents: [score, copse-metrics, confusion_table, gains_table]
  - title: Compare and tune
    contents:
      [cross_validate, forward_folds, compare_models, grid_search,
       random_search, select_variables]
  - title: Explain
    contents:
      [importance, importance_test, shap, plot.copse_shap, reasons,
       partial_dependence, decision_regions]
  - title: Look inside
    contents:
      [print.copse_model, plot.copse_model, learning_curve, members, tree_table,
       row_weights]
  - title: Other responses, or none
    contents:
      [copse-survival, survival_curves, copse-responses, imputer,
       isolation_forest, proximity]
  - title: Deploy
    contents: [as_sql, write_onnx, as_predictor, slim]
  - title: Use more machines
    contents: [copse-clusters, shards, merge_forests]
  - title: Work with other packages
    contents: [copse-ecosystem, copse-tidiers]
