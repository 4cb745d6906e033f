#ifndef COPSE_PREDICT_CHUNK_PLAN_H_
#define COPSE_PREDICT_CHUNK_PLAN_H_

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/table.h"
#include "predict/tree_walker.h"
#include "tree/tree.h"

namespace copse {

// Long chunks make the most of each pass over a tree.
constexpr size_t kMaxChunkCells = size_t{1} << 20;
constexpr size_t kMaxChunkRows = size_t{1} << 16;
constexpr size_t kWantedBlocks = 128;
constexpr size_t kMinBlockRows = 64;

inline size_t divide_up(size_t a, size_t b) { return (a + b - 1) / b; }

// Whether the trees will read enough of each row to repay copying it.
inline bool worth_copying(const Table& table, size_t trees) {
  constexpr size_t kReadsPerTree = 4;
  constexpr size_t kMaxCellsPerStored = 16;
  size_t stored = 0;
  for (const Column& column : table.columns) stored += column.stored_count();
  const size_t width = std::max<size_t>(table.columns.size(), 1);
  return width <= kReadsPerTree * trees &&
         width * table.rows <= kMaxCellsPerStored * stored;
}

// Shares a table's rows among threads, in chunks of whole blocks. The blocks do
// not depend on the threads, so neither does a sum that runs over them.
class ChunkPlan {
 public:
  // `kept_per_row` counts numbers that the visitor keeps, if they are many.
  ChunkPlan(const Table& table, View<TreeView> trees, size_t kept_per_row = 0)
      : table_(table),
        trees_(trees),
        copied_(worth_copying(table, trees.size())),
        max_chunk_rows_(std::min(
            kMaxChunkRows,
            divide_up(kMaxChunkCells, (copied_ ? table.columns.size() : 0) +
                                          kept_per_row + 1))),
        block_rows_(
            std::min(std::max(table.rows / kWantedBlocks, kMinBlockRows),
                     max_chunk_rows_)) {}

  size_t block_rows() const { return block_rows_; }
  size_t block_count() const { return divide_up(table_.rows, block_rows_); }

  // Calls `visit` with a walker for each chunk.
  void run(Context& context,
           const std::function<void(TreeWalker&)>& visit) const {
    // A multiple of the threads, so that they finish together.
    const size_t threads = context.idle_threads() + 1;
    const size_t chunks =
        std::min(divide_up(table_.rows, max_chunk_rows_ * threads) * threads,
                 block_count());
    const auto first_row = [&](size_t chunk) {
      return std::min(chunk * block_count() / chunks * block_rows_,
                      table_.rows);
    };
    std::vector<std::unique_ptr<TreeWalker>> walkers(context.threads());
    context.parallel_for(chunks, [&](size_t chunk, size_t worker) {
      std::unique_ptr<TreeWalker>& walker = walkers[worker];
      if (!walker) walker = std::make_unique<TreeWalker>(trees_, context);
      walker->load(table_, first_row(chunk), first_row(chunk + 1), copied_);
      visit(*walker);
    });
  }

 private:
  const Table& table_;
  View<TreeView> trees_;
  bool copied_;
  size_t max_chunk_rows_;
  size_t block_rows_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_CHUNK_PLAN_H_
