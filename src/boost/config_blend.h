#ifndef COPSE_BOOST_CONFIG_BLEND_H_
#define COPSE_BOOST_CONFIG_BLEND_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/driver.h"
#include "tree/tree.h"

namespace copse {

struct BlendedFit {
  // Round by round, and within a round by config, fold and output.
  std::vector<Tree> trees;
  // How many members there are after each round.
  std::vector<int> round_ends;
  // The multipliers of a callback's members, if there are no trees.
  std::vector<double> factors;
  // Each fold's constant scores, unless an earlier model was continued.
  std::vector<std::vector<double>> starts;
  // Of the blend, to which each config adds until its own best round.
  BoostHistory history;
  std::vector<double> config_weights;
  std::vector<int> config_rounds;
  bool out_of_time = false;
};

// Boosts each config separately, on the same folds, and blends them into a
// weighted mean of their raw scores. `shares` has each fold's part in each
// output, fold by fold. Trees with no part in the model are left out.
BlendedFit boost_and_blend(std::vector<TreeConfig> configs,
                           const BoostSettings& settings, View<double> shares,
                           Context& context);

}  // namespace copse

#endif  // COPSE_BOOST_CONFIG_BLEND_H_
