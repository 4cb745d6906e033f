#ifndef COPSE_R_SETTINGS_H_
#define COPSE_R_SETTINGS_H_

// Settings cross from R as named lists, and are decoded once.

#include <string>

#include "boost/booster.h"
#include "data/bag_plan.h"
#include "grow/settings.h"
#include "predict/leaf_reading.h"
#include "r_convert.h"

namespace copse {

TreeSettings as_tree_settings(SEXP list);
// Its `column_groups` count from 0.
BoostedTreeSettings as_boosted_tree_settings(SEXP list);
// From what plan_bags() makes.
BagPlan as_bag_plan(SEXP plan);
// From what boosting_lane() makes.
Booster as_booster(SEXP fold, SEXP loss);
LeafReading as_leaf_reading(const std::string& name);

}  // namespace copse

#endif  // COPSE_R_SETTINGS_H_
