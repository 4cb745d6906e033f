#include "predict/average.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "predict/walk.h"

namespace copse {
namespace {

class RunningMeans {
 public:
  RunningMeans(const Averaged& averaged, size_t rows, Span<double> sums)
      : rows_(rows),
        outputs_(averaged.outputs),
        reading_(averaged.reading),
        sums_(sums),
        counts_(rows) {
    std::fill(sums.begin(), sums.end(), 0);
  }

  // Returns how much this raises the sum of the squares of the row's sums.
  double add(const TreeView& tree, Place place) {
    ++counts_[place.row];
    double rise = 0;
    const auto add_entry = [&](size_t k, double value) {
      double& sum = sums_[k * rows_ + place.row];
      rise += value * (2 * sum + value);
      sum += value;
    };
    read_leaf(tree, place.leaf(), outputs_, reading_, add_entry);
    return rise;
  }

  double count(size_t row) const { return counts_[row]; }
  double sum(size_t row, size_t k) const { return sums_[k * rows_ + row]; }

  // `means` may be the sums themselves, once the row has met every tree.
  void write_means(size_t row, Span<double> means) const {
    for (size_t k = 0; k < outputs_; ++k) {
      means[k * rows_ + row] =
          counts_[row] > 0 ? sum(row, k) / counts_[row] : kMissing;
    }
  }

  void finish() {
    for (size_t row = 0; row < rows_; ++row) write_means(row, sums_);
  }

 private:
  size_t rows_;
  size_t outputs_;
  LeafReading reading_;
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

void average_trees(const Averaged& averaged, const Table& table,
                   View<Stage> stages, Context& context) {
  RunningMeans running(averaged, table.rows, stages.back().means);
  std::vector<Span<double>> means_after(averaged.trees.size());
  for (const Stage& stage : stages.slice(0, stages.size() - 1)) {
    means_after[stage.trees - 1] = stage.means;
  }
  Walk(table).run(averaged.trees, averaged.mask, context,
                  [&](size_t /*block*/, size_t t, View<Place> leaves) {
                    for (const Place leaf : leaves)
                      running.add(averaged.trees[t], leaf);
                    if (means_after[t].empty()) return;
                    for (const Place leaf : leaves)
                      running.write_means(leaf.row, means_after[t]);
                  });
  running.finish();
}

std::vector<double> average_trees_with_curve(const Averaged& averaged,
                                             const Table& table,
                                             const Response& response,
                                             Span<double> means,
                                             Context& context) {
  const View<TreeView> trees = averaged.trees;
  RunningMeans running(averaged, table.rows, means);
  RunningLoss loss(running, response);
  const Walk walk(table);
  std::vector<Change> changes(walk.block_count() * trees.size());
  walk.run(trees, averaged.mask, context,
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
