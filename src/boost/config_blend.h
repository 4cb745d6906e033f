#ifndef COPSE_BOOST_CONFIG_BLEND_H_
#define COPSE_BOOST_CONFIG_BLEND_H_

#include <cstddef>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/driver.h"
#include "grow/settings.h"
#include "tree/tree.h"

namespace copse {

// One way to grow the trees of a booster. Several are boosted apart, on the
// same folds, and the model is the weighted mean of their raw scores.
struct TreeConfig {
  BoostedTreeSettings settings;
  std::vector<FoldBooster> folds;
  BoostHistory history = {};
  // For each lane: round by round, and within a round by output.
  std::vector<std::vector<Tree>> trees = {};
  double weight = 1;
};

// Sets the weights, in tenths, by the validation loss of their mean. Returns
// the course of that mean, to which each shape adds until its own last round.
BoostHistory blend_shapes(std::vector<TreeConfig>& configs, Context& context);

// Takes the trees round by round, and scales their leaves by their shape's
// weight and by `shares`, which has each output of one lane after another.
// Trees that are scaled to nothing are left out.
std::vector<Tree> gather_trees(std::vector<TreeConfig>& configs,
                               View<double> shares, size_t rounds);

}  // namespace copse

#endif  // COPSE_BOOST_CONFIG_BLEND_H_
