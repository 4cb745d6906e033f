#ifndef COPSE_BOOST_TREE_LEARNER_H_
#define COPSE_BOOST_TREE_LEARNER_H_

#include <memory>
#include <vector>

#include "base/context.h"
#include "boost/column_groups.h"
#include "boost/round.h"
#include "boost/settings.h"
#include "boost/tree_grower.h"
#include "data/binned.h"
#include "tree/tree.h"

namespace copse {

// Boosts histogram trees. A leaf's weight is the hessian of its rows.
class TreeLearner : public WeakLearner {
 public:
  // The trees are appended to `trees`.
  TreeLearner(BinnedTable table, size_t rows,
              const BoostedTreeSettings& settings,
              const BoostSettings& boosting, std::vector<Tree>& trees,
              Context& context);

  void add_round(const Round& round, Context& context) override;

 private:
  struct Leaf {
    size_t node;
    int32_t rows = 0;
    double weight = 0;
    double value = 0;
  };

  Tree grow(const Round& round, size_t output, BoostedTreeGrower& grower,
            Context& context) const;
  void fit_leaves(const Round& round, size_t output, const RowPartition& rows,
                  std::vector<Leaf>& leaves, Context& context) const;
  void make_monotone(const GrowingTree& growing,
                     std::vector<Leaf>& leaves) const;

  const BoostedTreeSettings& settings_;
  BoostSettings boosting_;
  BinnedTable binned_;
  GroupedTable grouped_;
  std::vector<std::unique_ptr<BoostedTreeGrower>> growers_;
  std::vector<Tree>& trees_;
};

}  // namespace copse

#endif  // COPSE_BOOST_TREE_LEARNER_H_
