#include <algorithm>

#include "predict/chunk_plan.h"
#include "predict/predict.h"

namespace copse {
namespace {

struct RowEntry {
  uint32_t row;
  uint32_t output;
  double value;
};

// Lists what the leaves give to the rows. A leaf's further entries come after
// all the first ones, so that no read waits on where the last was written.
[[gnu::flatten]] void gather_entries(const TreeView tree, View<Cursor> cursors,
                                     const Ensemble& ensemble,
                                     std::vector<RowEntry>& entries) {
  entries.resize(cursors.size());
  for (size_t i = 0; i < cursors.size(); ++i) {
    bool first = true;
    read_leaf(tree, cursors[i].leaf(), ensemble.outputs, ensemble.reading,
              [&](size_t k, double value) {
                RowEntry& entry = first ? entries[i] : entries.emplace_back();
                entry = {cursors[i].row, static_cast<uint32_t>(k), value};
                first = false;
              });
  }
}

// The sums of a chunk's rows. Rows reach their leaves in no order, so each
// row's sums, sum of squared sums and count of trees are stored together.
class RunningMeans {
 public:
  RunningMeans(const Ensemble& ensemble, TreeWalker& walker)
      : ensemble_(ensemble),
        walker_(walker),
        outputs_(ensemble.outputs),
        cells_(walker.rows() * (outputs_ + 2)) {}

  // Adds tree t, and calls changed(row) for each row that it takes.
  template <class Changed>
  void add(size_t t, Changed changed) {
    const size_t outputs = outputs_;
    const View<Cursor> cursors = walker_.find_leaves(t, ensemble_.mask);
    gather_entries(ensemble_.trees[t], cursors, ensemble_, entries_);
    for (const Cursor cursor : cursors) {
      cells_[cursor.row * (outputs + 2) + outputs + 1] += 1;
    }
    for (const RowEntry entry : entries_) {
      double* sums = &cells_[entry.row * (outputs + 2)];
      sums[outputs] += entry.value * (2 * sums[entry.output] + entry.value);
      sums[entry.output] += entry.value;
    }
    if (has_curves()) add_steps(ensemble_.trees[t], cursors);
    for (const Cursor cursor : cursors) changed(cursor.row);
  }

  double count(size_t row) const { return cell(row, outputs_ + 1); }

  // The squared error or the Brier score. The latter's time does not grow with
  // the number of classes.
  double error(size_t row, const Response& truth, View<double> weights) const {
    const size_t at = walker_.first_row() + row;
    const double share = 1 / count(row);
    if (truth.task == Task::kClassification) {
      const double hits = cell(row, truth.label(at));
      return (cell(row, outputs_) * share - 2 * hits) * share + 1;
    }
    if (outputs_ == 1) {
      const double residual = cell(row, 0) * share - truth.value(at);
      return residual * residual;
    }
    double sum = 0;
    for_each_sum(row, [&](size_t k, double total) {
      const double residual = total * share - truth.value(at, k);
      sum += residual * residual *
             (weights.empty() ? 1 : weights[k * truth.rows + at]);
    });
    return weights.empty() ? sum / static_cast<double>(outputs_) : sum;
  }

  // `means` has a column for each output, and a row for each of the table's.
  void write(Span<double> means) const {
    const size_t rows = means.size() / outputs_;
    for (size_t row = 0; row < walker_.rows(); ++row) {
      for_each_sum(row, [&](size_t k, double total) {
        means[k * rows + walker_.first_row() + row] =
            count(row) > 0 ? total / count(row) : kMissing;
      });
    }
  }

 private:
  bool has_curves() const { return !ensemble_.output_of_knot.empty(); }

  // Drops after the last time go to the cell of squares, which curves never
  // read.
  void add_steps(const TreeView& tree, View<Cursor> cursors) {
    const View<int32_t> output_of = ensemble_.output_of_knot;
    for (const Cursor cursor : cursors) {
      double* sums = &cells_[cursor.row * (outputs_ + 2)];
      for_each_step(
          tree, cursor.leaf(), output_of.size(),
          [&](size_t knot, double drop) { sums[output_of[knot]] += drop; });
    }
  }

  // Calls visit(output, sum over the trees). A curve's cells hold its drops.
  template <class Visit>
  void for_each_sum(size_t row, Visit visit) const {
    double surviving = count(row);
    for (size_t k = 0; k < outputs_; ++k) {
      const bool is_drop = k > 0 && has_curves();
      if (is_drop) surviving = std::max(surviving - cell(row, k), 0.0);
      visit(k, is_drop ? surviving : cell(row, k));
    }
  }

  double cell(size_t row, size_t k) const {
    return cells_[row * (outputs_ + 2) + k];
  }

  const Ensemble& ensemble_;
  TreeWalker& walker_;
  size_t outputs_;
  std::vector<double> cells_;
  std::vector<RowEntry> entries_;
};

// The weighted error of some rows, and the weight of those that have one.
struct ErrorSum {
  double error = 0;
  double weight = 0;

  void operator+=(const ErrorSum& other) {
    error += other.error;
    weight += other.weight;
  }
};

}  // namespace

void average_trees(const Ensemble& ensemble, const Table& table,
                   View<Stage> stages, Context& context) {
  ChunkPlan(table, ensemble.trees).run(context, [&](TreeWalker& walker) {
    RunningMeans running(ensemble, walker);
    size_t t = 0;
    for (const Stage& stage : stages) {
      for (; t < stage.trees; ++t) running.add(t, [](size_t /*row*/) {});
      running.write(stage.means);
    }
  });
}

std::vector<double> average_trees_with_curve(
    const Ensemble& ensemble, const Table& table, const Response& response,
    View<double> error_weights, Span<double> means, Context& context) {
  const size_t trees = ensemble.trees.size();
  const ChunkPlan plan(table, ensemble.trees);
  std::vector<ErrorSum> of_block(plan.block_count() * trees);
  plan.run(context, [&](TreeWalker& walker) {
    RunningMeans running(ensemble, walker);
    const size_t first = walker.first_row();
    std::vector<ErrorSum> row_errors(walker.rows());
    for (size_t t = 0; t < trees; ++t) {
      running.add(t, [&](size_t row) {
        const double weight = response.weight(first + row);
        row_errors[row] = {weight * running.error(row, response, error_weights),
                           weight};
      });
      for (size_t from = 0; from < row_errors.size();
           from += plan.block_rows()) {
        const size_t to = std::min(from + plan.block_rows(), row_errors.size());
        ErrorSum loss;
        for (size_t row = from; row < to; ++row) loss += row_errors[row];
        of_block[(first + from) / plan.block_rows() * trees + t] = loss;
      }
    }
    running.write(means);
  });

  std::vector<double> curve(trees);
  for (size_t t = 0; t < trees; ++t) {
    ErrorSum total;
    for (size_t block = 0; block < plan.block_count(); ++block) {
      total += of_block[block * trees + t];
    }
    curve[t] =
        total.weight > 0 ? std::max(total.error, 0.0) / total.weight : kMissing;
  }
  return curve;
}

}  // namespace copse
