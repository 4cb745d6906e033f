#ifndef COPSE_BOOST_TREE_LEARNER_H_
#define COPSE_BOOST_TREE_LEARNER_H_

#include <memory>
#include <vector>

#include "base/context.h"
#include "boost/boosted_table.h"
#include "boost/round.h"
#include "boost/row_sums.h"
#include "boost/settings.h"
#include "boost/split_targets.h"
#include "boost/tree_grower.h"
#include "tree/tree.h"

namespace copse {

// Boosts histogram trees.
class TreeLearner : public WeakLearner {
 public:
  // The trees are appended to `trees`.
  TreeLearner(const BoostedTable& table, const BoostedTreeSettings& settings,
              std::vector<Tree>& trees, size_t threads);

  void start_round(const Round& round) override { targets_.start_round(round); }
  void read_block(const Round& round, size_t from, size_t to) override {
    targets_.read_block(round, from, to);
  }
  void add_round(const Round& round, Context& context) override;

 private:
  // What one thread needs to grow a tree.
  struct Worker {
    RowSums sums;
    BoostedTreeGrower grower;
    std::vector<uint32_t> other_rows;
    std::vector<uint32_t> leaves;

    Worker(const Round& round, const TreeLearner& learner, Context& context);
  };

  Tree grow(const Round& round, size_t number, Worker& worker,
            Context& context) const;

  const BoostedTable& table_;
  // Those of the present round, and whether the later ones have random cuts.
  BoostedTreeSettings settings_;
  bool random_cuts_;
  SplitTargets targets_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Tree>& trees_;
};

}  // namespace copse

#endif  // COPSE_BOOST_TREE_LEARNER_H_
