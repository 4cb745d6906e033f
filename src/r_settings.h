#ifndef COPSE_R_SETTINGS_H_
#define COPSE_R_SETTINGS_H_

#include <memory>
#include <string>

#include "boost/adaboost.h"
#include "boost/driver.h"
#include "data/sampling.h"
#include "grow/settings.h"
#include "loss/loss.h"
#include "predict/leaf_reading.h"
#include "r_convert.h"

namespace copse {

// Settings cross from R as named lists, and are decoded once.

Criterion as_criterion(SEXP name);
LeafReading as_leaf_reading(const std::string& name);
CartSettings as_cart_settings(SEXP list);
// From list(rows, columns, seed, count, first).
BagPlan as_bag_plan(SEXP plan);
// From list(name, power, quantiles).
std::unique_ptr<Loss> as_loss(SEXP loss, const Response& response);

// These three read a job's description.
AdaBoostSettings as_adaboost_settings(SEXP job);
// It reads only the settings that apply to shards too.
BoostSettings as_boost_settings(SEXP job);
std::vector<TreeConfig> as_tree_configs(SEXP job);

}  // namespace copse

#endif  // COPSE_R_SETTINGS_H_
