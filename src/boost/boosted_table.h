#ifndef COPSE_BOOST_BOOSTED_TABLE_H_
#define COPSE_BOOST_BOOSTED_TABLE_H_

#include <optional>
#include <utility>

#include "base/context.h"
#include "boost/coded_rows.h"
#include "boost/column_groups.h"
#include "data/binned.h"
#include "data/table.h"
#include "predict/even_leaves.h"
#include "predict/predict.h"

namespace copse {

// One fold's rows in the forms that boosted trees read. All the configs with
// the same bins share it.
class BoostedTable {
 public:
  // With `samples`, some trees will be grown on only a part of the rows.
  BoostedTable(BinnedTable binned, size_t rows, const Table& validation,
               bool samples, Context& context)
      : binned_(std::move(binned)),
        grouped_(binned_, rows, context),
        validation_(validation) {
    if (!CodedRows::can_take(binned_)) return;
    if (samples) coded_.emplace(binned_, rows, context);
    if (validation.rows > 0) {
      coded_validation_.emplace(binned_, validation, context);
    }
  }
  BoostedTable(const BoostedTable&) = delete;
  BoostedTable& operator=(const BoostedTable&) = delete;

  const GroupedTable& grouped() const { return grouped_; }
  // The training rows, or null if they must be partitioned.
  const CodedRows* coded() const { return coded_ ? &*coded_ : nullptr; }

  // Adds a tree that was grown on this table, times `factor`.
  void add_to_validation(const Tree& tree, double factor, Span<double> scores,
                         Context& context) const {
    const size_t rows = validation_.rows;
    if (rows == 0) return;
    const TreeView view = view_of(tree);
    if (!coded_validation_ || tree.leaf_count() > kMaxBatchLeaves) {
      add_trees(
          {{&view, 1}, scores.size() / rows, LeafReading::kAsIs, {&factor, 1}},
          validation_, scores, context);
      return;
    }
    const EvenLeaves values(view, scores.size() / rows, factor);
    coded_validation_->find_leaves(
        view, context, [&](size_t first_row, View<uint8_t> leaves) {
          values.add(leaves, &scores[first_row], rows);
        });
  }

 private:
  BinnedTable binned_;
  GroupedTable grouped_;
  Table validation_;
  std::optional<CodedRows> coded_;
  std::optional<CodedRows> coded_validation_;
};

}  // namespace copse

#endif  // COPSE_BOOST_BOOSTED_TABLE_H_
