#include <vector>

#include "predict/batch_predictor.h"
#include "predict/chunk_plan.h"
#include "predict/even_leaves.h"
#include "predict/predict.h"

namespace copse {

void add_trees(const Ensemble& ensemble, const Table& table, Span<double> sums,
               Context& context) {
  const View<TreeView> trees = ensemble.trees;
  const auto factor_of = [&](size_t t) {
    return ensemble.factors.empty() ? 1 : ensemble.factors[t];
  };
  const auto add_leaf = [&](size_t t, size_t leaf, size_t row) {
    const double factor = factor_of(t);
    read_leaf(trees[t], leaf, ensemble.outputs, ensemble.reading,
              [&](size_t k, double value) {
                sums[k * table.rows + row] += factor * value;
              });
  };
  if (!BatchPredictor::is_worthwhile(trees, table, context)) {
    ChunkPlan(table, trees).run(context, [&](TreeWalker& walker) {
      for (size_t t = 0; t < trees.size(); ++t) {
        for (const Cursor cursor : walker.find_leaves(t, {})) {
          add_leaf(t, cursor.leaf(), walker.first_row() + cursor.row);
        }
      }
    });
    return;
  }

  std::vector<EvenLeaves> even(trees.size());
  for (size_t t = 0; t < trees.size(); ++t) {
    if (ensemble.reading != LeafReading::kAsIs) break;
    even[t] = EvenLeaves(trees[t], ensemble.outputs);
  }
  BatchPredictor(trees, table, context)
      .run(context, [&](size_t t, size_t first_row, View<uint8_t> leaves) {
        if (!even[t].empty()) {
          even[t].add(leaves, factor_of(t), &sums[first_row], table.rows);
          return;
        }
        for (size_t i = 0; i < leaves.size(); ++i) {
          add_leaf(t, leaves[i], first_row + i);
        }
      });
}

}  // namespace copse
