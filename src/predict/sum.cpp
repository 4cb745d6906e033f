#include <algorithm>
#include <functional>
#include <vector>

#include "predict/batch_predictor.h"
#include "predict/chunk_plan.h"
#include "predict/predict.h"

namespace copse {
namespace {

constexpr size_t kSeveralOutputs = SIZE_MAX;

// The output that a tree adds its values to as they are, if there is just one.
size_t sole_output(const Ensemble& ensemble, const TreeView& tree) {
  const View<int32_t> outputs = tree.outputs;
  const size_t output = outputs.empty() ? 0 : static_cast<uint32_t>(outputs[0]);
  const bool sole =
      ensemble.reading == LeafReading::kAsIs && ensemble.factors.empty() &&
      tree.entry_ends.empty() && output < ensemble.outputs &&
      std::adjacent_find(outputs.begin(), outputs.end(), std::not_equal_to()) ==
          outputs.end();
  return sole ? output : kSeveralOutputs;
}

}  // namespace

void add_trees(const Ensemble& ensemble, const Table& table, Span<double> sums,
               Context& context) {
  const View<TreeView> trees = ensemble.trees;
  const auto add_leaf = [&](size_t t, size_t leaf, size_t row) {
    const double factor = ensemble.factors.empty() ? 1 : ensemble.factors[t];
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

  std::vector<size_t> outputs;
  for (const TreeView& tree : trees) {
    outputs.push_back(sole_output(ensemble, tree));
  }
  BatchPredictor(trees, table, context)
      .run(context, [&](size_t t, size_t first_row, View<uint8_t> leaves) {
        if (outputs[t] == kSeveralOutputs) {
          for (size_t i = 0; i < leaves.size(); ++i) {
            add_leaf(t, leaves[i], first_row + i);
          }
          return;
        }
        double* sum = &sums[outputs[t] * table.rows + first_row];
        const double* values = trees[t].values.data();
#pragma GCC unroll 4
        for (const uint8_t leaf : leaves) *sum++ += values[leaf];
      });
}

}  // namespace copse
