#ifndef COPSE_BOOST_LEAF_VALUES_H_
#define COPSE_BOOST_LEAF_VALUES_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "boost/round.h"
#include "boost/settings.h"
#include "grow/growing_tree.h"
#include "tree/tree.h"

namespace copse {

// Where a new tree's splits send the training rows.
struct TreeRows {
  const GrowingTree& growing;
  // The node of each leaf, and the leaf of each training row.
  View<size_t> leaf_nodes;
  View<uint32_t> leaves;
};

// Gives a tree its leaves, with a value for each of the outputs [first, last),
// and adds them to the training scores. The values come from exact sums, not
// the fixed-point ones that chose the splits. A leaf's weight is its hessian.
void fit_leaves(const Round& round, const BoostedTreeSettings& settings,
                const TreeRows& rows, size_t first, size_t last, Tree& tree,
                Context& context);

}  // namespace copse

#endif  // COPSE_BOOST_LEAF_VALUES_H_
