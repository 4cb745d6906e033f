#include "boost/coded_rows.h"

#include <algorithm>

#include "grow/split.h"
#include "tree/level_set.h"

namespace copse {

bool CodedRows::can_take(const BinnedTable& binned) {
  return std::all_of(binned.begin(), binned.end(), [](const BinnedColumn& one) {
    return !one.varies() || (one.fits_bytes() && !one.is_sparse());
  });
}

// codes_of(j, a column to keep them in) returns column j's codes.
template <class CodesOf>
void CodedRows::store(Context& context, CodesOf codes_of) {
  const size_t width = binned_.size();
  thresholds_.resize(width);
  has_missing_.resize(width);
  batches_.resize((rows_ + kBatchRows - 1) / kBatchRows * width);
  context.parallel_for(width, [&](size_t j, size_t /*worker*/) {
    const BinnedColumn& column = binned_[j];
    if (!column.varies()) return;
    const uint32_t bins = column.is_factor() ? 0 : column.missing_code();
    for (uint32_t bin = 1; bin < bins; ++bin) {
      thresholds_[j].push_back(threshold_between(column.highest(bin - 1),
                                                 column.lowest(bin), kMissing));
    }
    BinnedColumn kept;
    const View<uint8_t> codes = codes_of(j, kept);
    has_missing_[j] =
        std::count(codes.begin(), codes.end(), column.missing_code()) > 0 ? 1
                                                                          : 0;
    for (size_t from = 0; from < rows_; from += kBatchRows) {
      std::copy_n(&codes[from], std::min(kBatchRows, rows_ - from),
                  batches_[from / kBatchRows * width + j].begin());
    }
  });
}

CodedRows::CodedRows(const BinnedTable& binned, size_t rows, Context& context)
    : binned_(binned), rows_(rows) {
  store(context, [&](size_t j, BinnedColumn& /*kept*/) {
    return binned[j].dense_bytes();
  });
}

CodedRows::CodedRows(const BinnedTable& binned, const Table& table,
                     Context& context)
    : binned_(binned), rows_(table.rows) {
  store(context, [&](size_t j, BinnedColumn& kept) {
    kept = BinnedColumn(thresholds_[j], table.columns[j].levels, true, rows_);
    kept.append(table.columns[j], rows_, context);
    return kept.dense_bytes();
  });
}

std::vector<ByteTest> CodedRows::convert(const TreeView& tree) const {
  std::vector<ByteTest> tests(tree.split_count());
  for (size_t split = 0; split < tests.size(); ++split) {
    ByteTest& test = tests[split];
    const SplitRule rule = tree.rule(split);
    const size_t j = rule.column();
    const auto send_left = [&](uint32_t code) { test.add_to_set(code); };
    test.column = static_cast<uint32_t>(j);
    test.by_set = rule.by_level();
    if (rule.by_level()) {
      LevelSet(tree.level_sets, tree.thresholds[split]).for_each(send_left);
    } else {
      const std::vector<double>& cuts = thresholds_[j];
      test.last = static_cast<uint8_t>(
          std::lower_bound(cuts.begin(), cuts.end(), tree.thresholds[split]) -
          cuts.begin());
    }
    if (!rule.missing_goes_left() || has_missing_[j] == 0) continue;
    // The missing code is the highest, so only a set can send it left.
    for (uint32_t code = 0; !rule.by_level() && code <= test.last; ++code) {
      send_left(code);
    }
    send_left(binned_[j].missing_code());
  }
  return tests;
}

}  // namespace copse
