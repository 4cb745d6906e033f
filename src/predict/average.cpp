#include "predict/average.h"

#include <algorithm>
#include <cstdint>

#include "predict/walk.h"

namespace copse {
namespace {

// The curve adds up chunks, so their number must not depend on the threads.
constexpr size_t kCurvePieces = 16;

class RunningMeans {
 public:
  RunningMeans(size_t rows, size_t outputs, Span<double> sums)
      : rows_(rows), outputs_(outputs), sums_(sums), counts_(rows) {
    std::fill(sums.begin(), sums.end(), 0);
  }

  void add(const TreeView& tree, View<Landing> landings) {
    for (const Landing& landing : landings) {
      ++counts_[landing.row];
      for_each_entry(tree, landing.leaf, outputs_,
                     [&](size_t output, double value) {
                       sums_[output * rows_ + landing.row] += value;
                     });
    }
  }

  uint32_t count(size_t row) const { return counts_[row]; }

  double squared_error(size_t row, const Response& response) const {
    const double share = 1.0 / counts_[row];
    const double truth = response.values[row];
    double error = 0;
    for (size_t k = 0; k < outputs_; ++k) {
      const double target =
          response.classes == 0
              ? truth
              : static_cast<int>(truth == static_cast<int>(k));
      const double residual = sums_[k * rows_ + row] * share - target;
      error += residual * residual;
    }
    return error;
  }

  void finish() {
    for (size_t k = 0; k < outputs_; ++k) {
      for (size_t row = 0; row < rows_; ++row) {
        double& sum = sums_[k * rows_ + row];
        sum = counts_[row] > 0 ? sum / counts_[row] : kMissing;
      }
    }
  }

 private:
  size_t rows_;
  size_t outputs_;
  Span<double> sums_;
  std::vector<uint32_t> counts_;
};

// What one tree adds to the total loss, and to the weight that it is over.
struct Change {
  double loss = 0;
  double weight = 0;
};

}  // namespace

void average_trees(View<TreeView> trees, const Table& table,
                   const RowMask& mask, size_t outputs, Span<double> means,
                   Context& context) {
  RunningMeans running(table.rows, outputs, means);
  Walk(table, context.threads())
      .run(trees, mask, context,
           [&](size_t /*chunk*/, size_t t, View<Landing> landings) {
             running.add(trees[t], landings);
           });
  running.finish();
}

std::vector<double> average_trees_with_curve(View<TreeView> trees,
                                             const Table& table,
                                             const RowMask& mask,
                                             const Response& response,
                                             Span<double> means,
                                             Context& context) {
  RunningMeans running(table.rows, std::max<size_t>(response.classes, 1),
                       means);
  const Walk walk(table, kCurvePieces);
  std::vector<double> losses(table.rows);
  std::vector<Change> changes(walk.chunk_count() * trees.size());
  walk.run(trees, mask, context,
           [&](size_t chunk, size_t t, View<Landing> landings) {
             running.add(trees[t], landings);
             Change change = changes[chunk * trees.size() + t];
             for (const Landing& landing : landings) {
               const size_t row = landing.row;
               const double weight =
                   response.weights.empty() ? 1 : response.weights[row];
               const double loss = weight * running.squared_error(row, response);
               change.loss += loss - losses[row];
               change.weight += running.count(row) == 1 ? weight : 0;
               losses[row] = loss;
             }
             changes[chunk * trees.size() + t] = change;
           });
  running.finish();

  std::vector<double> curve(trees.size());
  Change total;
  for (size_t t = 0; t < trees.size(); ++t) {
    for (size_t chunk = 0; chunk < walk.chunk_count(); ++chunk) {
      total.loss += changes[chunk * trees.size() + t].loss;
      total.weight += changes[chunk * trees.size() + t].weight;
    }
    curve[t] =
        total.weight > 0 ? std::max(total.loss, 0.0) / total.weight : kMissing;
  }
  return curve;
}

}  // namespace copse
