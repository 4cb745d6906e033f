#include "forest/isolation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <unordered_set>

#include "base/random.h"
#include "tree/level_set.h"

namespace copse {
namespace {

// Floyd's algorithm, whose time does not grow with the rows.
std::vector<uint32_t> draw_distinct(uint32_t rows, uint32_t count,
                                    Random& random) {
  std::unordered_set<uint32_t> seen;
  std::vector<uint32_t> drawn;
  for (uint32_t last = rows - count; last < rows; ++last) {
    const uint32_t row = random.below(last + 1);
    drawn.push_back(seen.count(row) > 0 ? last : row);
    seen.insert(drawn.back());
  }
  return drawn;
}

class IsolationGrower {
 public:
  IsolationGrower(const Table& table, size_t sample_size, Random random)
      : table_(table),
        random_(random),
        max_depth_(static_cast<size_t>(
            std::ceil(std::log2(static_cast<double>(sample_size))))),
        usual_depth_(usual_depth(sample_size)),
        rows_(draw_distinct(table.rows, sample_size, random_)),
        columns_(table.columns.size()) {
    std::iota(columns_.begin(), columns_.end(), 0);
  }

  Tree grow() {
    add_subtree(rows_, 0);
    return std::move(tree_);
  }

 private:
  struct Cut {
    bool missing_left;
    double threshold;
  };

  // Returns its link. The depth is logarithmic, so the stack is safe.
  // NOLINTNEXTLINE(misc-no-recursion)
  int32_t add_subtree(Span<uint32_t> rows, size_t depth) {
    const size_t tries = depth < max_depth_ ? columns_.size() : 0;
    for (size_t k = 0; k < tries && rows.size() > 1; ++k) {
      const uint32_t j = random_.draw_into(Span<uint32_t>(columns_), k);
      const Column& column = table_.columns[j];
      const std::optional<Cut> cut = draw_cut(column, rows);
      if (!cut) continue;
      const uint32_t* middle =
          std::stable_partition(rows.begin(), rows.end(), [&](uint32_t row) {
            return goes_left(column, *cut, column.value_at(row));
          });
      const auto left = static_cast<size_t>(middle - rows.begin());
      const size_t split = tree_.split_count();
      const SplitRule rule(j, column.levels > 0, cut->missing_left);
      tree_.thresholds.push_back(cut->threshold);
      tree_.links.insert(tree_.links.end(), {rule.link(), 0, 0});
      const int32_t first = add_subtree(rows.slice(0, left), depth + 1);
      const int32_t second =
          add_subtree(rows.slice(left, rows.size()), depth + 1);
      tree_.links[3 * split + 1] = first;
      tree_.links[3 * split + 2] = second;
      return static_cast<int32_t>(split);
    }
    tree_.rows.push_back(static_cast<int32_t>(rows.size()));
    tree_.weights.push_back(static_cast<double>(rows.size()));
    tree_.values.push_back(
        (static_cast<double>(depth) + usual_depth(rows.size())) / usual_depth_);
    return ~static_cast<int32_t>(tree_.leaf_count() - 1);
  }

  bool goes_left(const Column& column, Cut cut, double value) const {
    if (std::isnan(value)) return cut.missing_left;
    if (column.levels == 0) return value <= cut.threshold;
    return LevelSet(tree_.level_sets, cut.threshold)
        .contains(static_cast<uint32_t>(value) - 1);
  }

  // None if the rows are all alike in this column.
  std::optional<Cut> draw_cut(const Column& column, View<uint32_t> rows) {
    values_.clear();
    for (const uint32_t row : rows) {
      const double value = column.value_at(row);
      if (!std::isnan(value)) values_.push_back(value);
    }
    if (values_.empty()) return {};
    const size_t missing = rows.size() - values_.size();
    return column.levels > 0 ? cut_levels(column.levels, missing)
                             : cut_numbers(missing);
  }

  // Missing numbers go with a random row, so they are neither odd nor usual.
  std::optional<Cut> cut_numbers(size_t missing) {
    const auto [lowest, highest] =
        std::minmax_element(values_.begin(), values_.end());
    if (*lowest == *highest) {
      if (missing == 0) return {};
      return Cut{false, std::numeric_limits<double>::infinity()};
    }
    constexpr double kLargest = std::numeric_limits<double>::max();
    const double share = random_.uniform();
    double threshold = (1 - share) * std::max(*lowest, -kLargest) +
                       share * std::min(*highest, kLargest);
    if (threshold >= *highest || threshold < *lowest) threshold = *lowest;
    return Cut{values_[random_.below(values_.size())] <= threshold, threshold};
  }

  // A missing label is one more level. Those that no row here has go with the
  // smaller side, since they are rare.
  std::optional<Cut> cut_levels(uint32_t missing_level, size_t missing) {
    std::vector<uint32_t> levels(missing > 0 ? 1 : 0, missing_level);
    for (const double value : values_) {
      levels.push_back(static_cast<uint32_t>(value) - 1);
    }
    std::sort(levels.begin(), levels.end());
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    if (levels.size() < 2) return {};
    random_.shuffle(Span<uint32_t>(levels));
    const auto middle = levels.begin() + 1 + random_.below(levels.size() - 1);
    std::sort(levels.begin(), middle);
    size_t first_rows = *(middle - 1) == missing_level ? missing : 0;
    for (const double value : values_) {
      const auto level = static_cast<uint32_t>(value) - 1;
      first_rows += std::binary_search(levels.begin(), middle, level) ? 1 : 0;
    }
    if (2 * first_rows >= values_.size() + missing) {
      levels.erase(middle, levels.end());
    } else {
      levels.erase(levels.begin(), middle);
    }
    const auto found = std::find(levels.begin(), levels.end(), missing_level);
    const bool missing_left = found != levels.end();
    if (missing_left) levels.erase(found);
    return Cut{missing_left,
               static_cast<double>(LevelSet::append(levels, tree_.level_sets))};
  }

  const Table& table_;
  Random random_;
  size_t max_depth_;
  double usual_depth_;
  std::vector<uint32_t> rows_;
  std::vector<uint32_t> columns_;
  std::vector<double> values_;
  Tree tree_;
};

}  // namespace

double usual_depth(size_t rows) {
  double harmonic = 0;
  for (size_t i = 2; i <= rows; ++i) harmonic += 1 / static_cast<double>(i);
  return 2 * harmonic;
}

std::vector<Tree> grow_isolation_trees(const Table& table, size_t count,
                                       size_t sample_size, uint64_t seed,
                                       Context& context) {
  std::vector<Tree> trees(count);
  context.parallel_for(count, [&](size_t t, size_t /*worker*/) {
    trees[t] = IsolationGrower(table, sample_size, Random(seed, t)).grow();
    context.finish_step();
  });
  return trees;
}

}  // namespace copse
