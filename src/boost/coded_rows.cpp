#include "boost/coded_rows.h"

#include <algorithm>

#include "grow/split.h"
#include "tree/level_set.h"

namespace copse {

bool CodedRows::can_take(const BinnedTable& binned, const Context& context) {
  return context.avx2() &&
         std::all_of(binned.begin(), binned.end(), [](const BinnedColumn& one) {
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

std::vector<ByteSplit> CodedRows::convert(const TreeView& tree) const {
  std::vector<ByteSplit> byte_splits(tree.split_count());
  link_byte_splits(tree.links, byte_splits);
  for (size_t split = 0; split < byte_splits.size(); ++split) {
    ByteSplit& byte_split = byte_splits[split];
    const SplitRule rule = tree.rule(split);
    const bool missing_left =
        rule.missing_goes_left() && has_missing_[rule.column()] != 0;
    byte_split.byte_column = static_cast<uint32_t>(rule.column());
    if (rule.by_level()) {
      LevelSet(tree.level_sets, tree.thresholds[split])
          .for_each([&](uint32_t level) { byte_split.send_left(level); });
    } else {
      const std::vector<double>& cuts = thresholds_[rule.column()];
      byte_split.last_left = static_cast<uint8_t>(
          std::lower_bound(cuts.begin(), cuts.end(), tree.thresholds[split]) -
          cuts.begin());
      // The missing code is the highest, so only a set can send it left.
      if (missing_left) byte_split.send_up_to_last_left();
    }
    byte_split.by_level = rule.by_level() || missing_left;
    if (missing_left)
      byte_split.send_left(binned_[rule.column()].missing_code());
  }
  return byte_splits;
}

}  // namespace copse
