#include <algorithm>
#include <cmath>
#include <vector>

#include "base/sort.h"
#include "predict/chunk_plan.h"
#include "predict/predict.h"

namespace copse {
namespace {

// The first index at which the sorted values make up the share.
size_t rank_of(double share, size_t count) {
  constexpr double kRounding = 1e-9;
  const double rank = std::ceil(share * static_cast<double>(count) - kRounding);
  return std::clamp<size_t>(static_cast<size_t>(rank), 1, count) - 1;
}

}  // namespace

void quantiles_of_draws(View<TreeView> trees, const Table& table,
                        View<double> shares, Span<double> quantiles,
                        Context& context) {
  const size_t count = trees.size();
  ChunkPlan(table, trees, count).run(context, [&](TreeWalker& walker) {
    std::vector<double> draws(walker.rows() * count);
    for (size_t t = 0; t < count; ++t) {
      const View<double> of_leaf = trees[t].draws;
      for (const Cursor cursor : walker.find_leaves(t, {})) {
        require_intact(cursor.leaf() < of_leaf.size() &&
                           !std::isnan(of_leaf[cursor.leaf()]),
                       "a leaf lacks its drawn response");
        draws[cursor.row * count + t] = of_leaf[cursor.leaf()];
      }
    }
    for (size_t row = 0; row < walker.rows(); ++row) {
      double* own = &draws[row * count];
      for (size_t k = 0; k < shares.size(); ++k) {
        double* wanted = own + rank_of(shares[k], count);
        std::nth_element(own, wanted, own + count);
        quantiles[k * table.rows + walker.first_row() + row] = *wanted;
      }
    }
  });
}

void weighted_medians(View<double> predictions, View<double> alphas,
                      View<int32_t> counts, Span<double> medians,
                      Context& context) {
  const size_t rows = medians.size() / counts.size();
  context.for_blocks(rows, 64, [&](size_t from, size_t to) {
    std::vector<WeightedValue> members;
    for (size_t row = from; row < to; ++row) {
      members.clear();
      for (size_t stage = 0; stage < counts.size(); ++stage) {
        for (size_t m = members.size(); m < static_cast<size_t>(counts[stage]);
             ++m) {
          members.push_back({predictions[m * rows + row], alphas[m]});
        }
        medians[stage * rows + row] = weighted_quantile(members, 0.5);
      }
    }
  });
}

}  // namespace copse
