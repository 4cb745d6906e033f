#include "predict/walk.h"

#include <algorithm>
#include <vector>

#include "predict/chunk.h"

namespace copse {
namespace {

constexpr size_t kBatchRows = Descent::kBatchRows;
// Long chunks make the most of a tree once it is in the cache.
constexpr size_t kMostChunkCells = size_t{1} << 20;

constexpr size_t kWantedBlocks = 128;

size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

}  // namespace

Walk::Walk(const Table& table)
    : table_(table),
      most_chunk_rows_(divide_up(kMostChunkCells,
                                 std::max<size_t>(table.columns.size(), 1))),
      block_rows_(std::min(std::max(table.rows / kWantedBlocks, kBatchRows),
                           most_chunk_rows_)) {}

size_t Walk::block_count() const { return divide_up(table_.rows, block_rows_); }

void Walk::run(View<TreeView> trees, const RowMask& mask, Context& context,
               const Visit& visit) const {
  if (table_.rows == 0) return;
  // A multiple of the threads, so that they finish together.
  const size_t rounds =
      divide_up(table_.rows, most_chunk_rows_ * context.threads());
  const size_t chunk_count =
      std::min(rounds * context.threads(), block_count());
  const auto first_row = [&](size_t block) {
    return std::min(block * block_rows_, table_.rows);
  };
  std::vector<Chunk> chunks(context.threads());
  context.parallel_for(chunk_count, [&](size_t index, size_t worker) {
    const size_t from = index * block_count() / chunk_count;
    const size_t to = (index + 1) * block_count() / chunk_count;
    Chunk& chunk = chunks[worker];
    chunk.load(table_, first_row(from), first_row(to));
    Descent descent;
    size_t unchecked_rows = 0;
    for (size_t t = 0; t < trees.size(); ++t) {
      for (size_t block = from; block < to; ++block) {
        const size_t end = first_row(block + 1);
        for (size_t row = first_row(block); row < end; ++row) {
          descent.offer(row, mask.empty() || mask.has(t, row));
          if (descent.full() || row + 1 == end) {
            visit(block, t, descent.land(trees[t], chunk));
          }
        }
        unchecked_rows += end - first_row(block);
        if (unchecked_rows < kBatchRows) continue;
        unchecked_rows = 0;
        context.check();
      }
    }
  });
}

}  // namespace copse
