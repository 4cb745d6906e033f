#include "predict/average.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "predict/walk.h"

namespace copse {
namespace {

class RunningMeans {
 public:
  RunningMeans(size_t rows, size_t outputs, Span<double> sums)
      : rows_(rows), outputs_(outputs), sums_(sums), counts_(rows) {
    std::fill(sums.begin(), sums.end(), 0);
  }

  // Returns how much this raises the sum of the squares of the row's sums.
  double add(const TreeView& tree, Place place) {
    ++counts_[place.row];
    double rise = 0;
    for_each_entry(tree, place.leaf(), outputs_, [&](size_t k, double value) {
      double& sum = sums_[k * rows_ + place.row];
      rise += value * (2 * sum + value);
      sum += value;
    });
    return rise;
  }

  double count(size_t row) const { return counts_[row]; }
  double sum(size_t row, size_t k) const { return sums_[k * rows_ + row]; }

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

// What some rows add to the total loss, and to the weight that it is over.
struct Change {
  double loss = 0;
  double weight = 0;

  void operator+=(const Change& other) {
    loss += other.loss;
    weight += other.weight;
  }
};

// Each row's loss under the running means, in time that does not grow with the
// number of classes.
class RunningLoss {
 public:
  RunningLoss(RunningMeans& means, const Response& response)
      : means_(means), response_(response), rows_(response.values.size()) {}

  Change add(const TreeView& tree, Place place) {
    const size_t i = place.row;
    Row& row = rows_[i];
    row.squares += means_.add(tree, place);
    const double share = 1 / means_.count(i);
    const double truth = response_.values[i];
    double error = 0;
    if (response_.classes == 0) {
      const double residual = means_.sum(i, 0) * share - truth;
      error = residual * residual;
    } else {
      const double hits = means_.sum(i, static_cast<uint32_t>(truth));
      error = (row.squares * share - 2 * hits) * share + 1;
    }
    const double weight = response_.weights.empty() ? 1 : response_.weights[i];
    return {weight * (error - std::exchange(row.error, error)),
            share == 1 ? weight : 0};
  }

 private:
  struct Row {
    double squares = 0;
    double error = 0;
  };

  RunningMeans& means_;
  const Response& response_;
  std::vector<Row> rows_;
};

}  // namespace

void average_trees(View<TreeView> trees, const Table& table,
                   const RowMask& mask, size_t outputs, Span<double> means,
                   Context& context) {
  RunningMeans running(table.rows, outputs, means);
  Walk(table).run(trees, mask, context,
                  [&](size_t /*block*/, size_t t, View<Place> leaves) {
                    for (const Place leaf : leaves) running.add(trees[t], leaf);
                  });
  running.finish();
}

std::vector<double> average_trees_with_curve(
    View<TreeView> trees, const Table& table, const RowMask& mask,
    const Response& response, Span<double> means, Context& context) {
  RunningMeans running(table.rows, std::max<size_t>(response.classes, 1),
                       means);
  RunningLoss loss(running, response);
  const Walk walk(table);
  std::vector<Change> changes(walk.block_count() * trees.size());
  walk.run(trees, mask, context,
           [&](size_t block, size_t t, View<Place> leaves) {
             Change change;
             for (const Place leaf : leaves) change += loss.add(trees[t], leaf);
             changes[block * trees.size() + t] += change;
           });
  running.finish();

  std::vector<double> curve(trees.size());
  Change total;
  for (size_t t = 0; t < trees.size(); ++t) {
    for (size_t block = 0; block < walk.block_count(); ++block) {
      total += changes[block * trees.size() + t];
    }
    curve[t] =
        total.weight > 0 ? std::max(total.loss, 0.0) / total.weight : kMissing;
  }
  return curve;
}

}  // namespace copse
