#ifndef COPSE_R_SETTINGS_H_
#define COPSE_R_SETTINGS_H_

// Settings cross from R as named lists, and are decoded once.

#include <string>

#include "ensemble/bags.h"
#include "ensemble/booster.h"
#include "predict/leaf_reading.h"
#include "r_convert.h"
#include "tree/settings.h"

namespace copse {

TreeSettings as_tree_settings(SEXP list);
// Its `column_groups` count from 0.
BoostedTreeSettings as_boosted_tree_settings(SEXP list);
// From what plan_bags() makes.
Bags as_bags(SEXP plan);
// From what boosting_lane() makes.
Booster as_booster(SEXP lane, SEXP loss);
LeafReading as_leaf_reading(const std::string& name);

}  // namespace copse

#endif  // COPSE_R_SETTINGS_H_
