#ifndef COPSE_ENSEMBLE_BOOSTED_TREES_H_
#define COPSE_ENSEMBLE_BOOSTED_TREES_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "base/context.h"
#include "data/binned.h"
#include "ensemble/booster.h"
#include "tree/gradient_grower.h"
#include "tree/settings.h"
#include "tree/stripes.h"
#include "tree/tree.h"

namespace copse {

// Boosts histogram trees. A leaf's weight is the hessian of its rows.
class BoostedTrees : public WeakLearner {
 public:
  // `least_squares` chooses Friedman's splits over second-order ones.
  BoostedTrees(BinnedTable table, size_t rows,
               const BoostedTreeSettings& settings, double learning_rate,
               bool least_squares, Context& context);

  void add_round(const Round& round, Context& context) override;

  // Round by round, and within a round by output.
  std::vector<Tree>& trees() { return trees_; }

 private:
  struct Leaf {
    size_t node;
    int32_t rows = 0;
    double weight = 0;
    double value = 0;
  };

  Tree grow(const Round& round, size_t output, GradientGrower& grower,
            Context& context) const;
  void fit_leaves(const Round& round, size_t output, const RowPartition& rows,
                  std::vector<Leaf>& leaves, Context& context) const;
  void make_monotone(const Draft& draft, std::vector<Leaf>& leaves) const;

  const BoostedTreeSettings& settings_;
  double learning_rate_;
  bool least_squares_;
  BinnedTable binned_;
  StripedTable striped_;
  std::vector<std::unique_ptr<GradientGrower>> growers_;
  std::vector<Tree> trees_;
};

}  // namespace copse

#endif  // COPSE_ENSEMBLE_BOOSTED_TREES_H_
