#include "predict/walk.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/damage.h"
#include "tree/level_set.h"

namespace copse {
namespace {

// Rows go down a tree together, so that their cache misses overlap.
constexpr size_t kBatchRows = 256;
// Long chunks make the most of a tree once it is in the cache.
constexpr size_t kMostChunkCells = size_t{1} << 20;

// A chunk of a table as doubles, row by row.
class Chunk {
 public:
  void load(const Table& table, size_t from, size_t to) {
    from_ = from;
    width_ = table.columns.size();
    cells_.assign((to - from) * width_, 0);
    for (size_t first = from; first < to; first += kBatchRows) {
      for (size_t j = 0; j < width_; ++j) {
        table.columns[j].for_each_stored(
            first, std::min(first + kBatchRows, to),
            [&](size_t row, double value) {
              cells_[(row - from) * width_ + j] = value;
            });
      }
    }
  }

  size_t width() const { return width_; }
  double at(size_t row, size_t column) const {
    return cells_[(row - from_) * width_ + column];
  }

 private:
  std::vector<double> cells_;
  size_t from_ = 0;
  size_t width_ = 0;
};

bool level_goes_left(const TreeView& tree, double place, double level) {
  return level >= 1 && level <= INT32_MAX &&
         LevelSet(tree.level_sets, place)
             .contains(static_cast<uint32_t>(level) - 1);
}

// The link that a row follows from a split.
int32_t follow(const TreeView& tree, size_t split, const Chunk& chunk,
               size_t row) {
  require_intact(split < tree.split_count(), "a link points outside its tree");
  const int32_t* links = &tree.links[3 * split];
  const Question question(links[0]);
  require_intact(question.column() < chunk.width(),
                 "a split names an unknown column");
  const double value = chunk.at(row, question.column());
  const double threshold = tree.thresholds[split];
  const bool left = question.by_level()
                        ? level_goes_left(tree, threshold, value)
                        : value <= threshold;
  const int missing_left = static_cast<int>(std::isnan(value)) &
                           static_cast<int>(question.missing_goes_left());
  return links[2 - (static_cast<int>(left) | missing_left)];
}

// Moves all rows down one level at a time, dropping those that have landed.
void descend(const TreeView tree, const Chunk& chunk, Span<Landing> landings) {
  std::array<uint32_t, kBatchRows> moving;
  size_t count = tree.split_count() > 0 ? landings.size() : 0;
  for (uint32_t i = 0; i < count; ++i) moving[i] = i;
  for (size_t depth = 0; count > 0; ++depth) {
    require_intact(depth < tree.split_count(), "a tree's links form a cycle");
    size_t still_moving = 0;
    for (size_t k = 0; k < count; ++k) {
      const uint32_t i = moving[k];
      // Until it lands, a row's `leaf` is the complement of its link.
      const int32_t link =
          follow(tree, depth == 0 ? 0 : ~landings[i].leaf, chunk, landings[i].row);
      landings[i].leaf = ~static_cast<uint32_t>(link);
      moving[still_moving] = i;
      still_moving += link >= 0 ? 1 : 0;
    }
    count = still_moving;
  }
}

}  // namespace

Walk::Walk(const Table& table, size_t pieces) : table_(table) {
  const size_t most_rows = std::max<size_t>(
      kMostChunkCells / std::max<size_t>(table.columns.size(), 1), 1);
  // A multiple of `pieces`, so that as many threads finish together.
  const size_t chunks = (table.rows / (most_rows * pieces) + 1) * pieces;
  chunk_rows_ = std::max(table.rows / chunks + 1,
                         std::min(kBatchRows / 4, most_rows));
}

size_t Walk::chunk_count() const {
  return (table_.rows + chunk_rows_ - 1) / chunk_rows_;
}

void Walk::run(View<TreeView> trees, const RowMask& mask, Context& context,
               const Visit& visit) const {
  std::vector<Chunk> chunks(context.threads());
  context.parallel_for(chunk_count(), [&](size_t index, size_t worker) {
    const size_t from = index * chunk_rows_;
    const size_t to = std::min(from + chunk_rows_, table_.rows);
    Chunk& chunk = chunks[worker];
    chunk.load(table_, from, to);
    std::array<Landing, kBatchRows> batch;
    for (size_t t = 0; t < trees.size(); ++t) {
      for (size_t row = from; row < to;) {
        size_t count = 0;
        for (; row < to && count < kBatchRows; ++row) {
          batch[count] = {static_cast<uint32_t>(row), 0};
          count += mask.empty() || mask.has(t, row) ? 1 : 0;
        }
        const Span<Landing> landings(batch.data(), count);
        descend(trees[t], chunk, landings);
        visit(index, t, landings);
        if (count > kBatchRows / 8 || t % kBatchRows == 0) context.check();
      }
    }
  });
}

}  // namespace copse
