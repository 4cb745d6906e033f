#include <algorithm>
#include <numeric>
#include <vector>

#include "predict/batch_predictor.h"
#include "predict/chunk_plan.h"
#include "predict/even_leaves.h"
#include "predict/predict.h"

namespace copse {
namespace {

double factor_of(const Ensemble& ensemble, size_t t) {
  return ensemble.factors.empty() ? 1 : ensemble.factors[t];
}

// `sums` points to a row, in a matrix of `rows` rows.
void add_leaf(const Ensemble& ensemble, size_t t, size_t leaf, double* sums,
              size_t rows) {
  const double factor = factor_of(ensemble, t);
  read_leaf(ensemble.trees[t], leaf, ensemble.outputs, ensemble.reading,
            [&](size_t k, double value) { sums[k * rows] += factor * value; });
}

void add_in_batches(const Ensemble& ensemble, const Table& table,
                    Span<double> sums, Context& context) {
  std::vector<EvenLeaves> given(ensemble.trees.size());
  for (size_t t = 0; t < given.size(); ++t) {
    if (ensemble.reading != LeafReading::kAsIs) break;
    given[t] = {ensemble.trees[t], ensemble.outputs, factor_of(ensemble, t)};
  }
  // Only the order of each output's own trees bears on its sum.
  std::vector<size_t> order(given.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::all_of(given.begin(), given.end(),
                  std::mem_fn(&EvenLeaves::is_plain))) {
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
      return given[a].first_output() < given[b].first_output();
    });
  }
  std::vector<TreeView> trees;
  std::vector<EvenLeaves> even;
  for (const size_t t : order) {
    trees.push_back(ensemble.trees[t]);
    even.push_back(given[t]);
  }

  const auto add = [&](size_t first_tree, View<BatchBytes> leaves,
                       size_t first_row, size_t rows) {
    double* first = &sums[first_row];
    for (size_t i = 0; i < leaves.size(); ++i) {
      const EvenLeaves& values = even[first_tree + i];
      if (EvenLeaves::go_together({&values, leaves.size() - i})) {
        EvenLeaves::add_together(
            &values, &leaves[i],
            {first + values.first_output() * table.rows, rows});
        i += EvenLeaves::kTogether - 1;
      } else if (!values.empty()) {
        values.add({leaves[i].data(), rows}, first, table.rows);
      } else {
        for (size_t row = 0; row < rows; ++row) {
          add_leaf(ensemble, order[first_tree + i], leaves[i][row], first + row,
                   table.rows);
        }
      }
    }
  };
  BatchPredictor(trees, table, context).run(context, add);
}

}  // namespace

void add_trees(const Ensemble& ensemble, const Table& table, Span<double> sums,
               Context& context) {
  if (BatchPredictor::is_worthwhile(ensemble.trees, table)) {
    return add_in_batches(ensemble, table, sums, context);
  }
  ChunkPlan(table, ensemble.trees).run(context, [&](TreeWalker& walker) {
    for (size_t t = 0; t < ensemble.trees.size(); ++t) {
      for (const Cursor cursor : walker.find_leaves(t, {})) {
        add_leaf(ensemble, t, cursor.leaf(),
                 &sums[walker.first_row() + cursor.row], table.rows);
      }
    }
  });
}

void add_leaves(const Ensemble& ensemble, View<size_t> leaves,
                Span<double> sums) {
  for (size_t t = 0; t < leaves.size(); ++t) {
    add_leaf(ensemble, t, leaves[t], sums.data(), 1);
  }
}

}  // namespace copse
