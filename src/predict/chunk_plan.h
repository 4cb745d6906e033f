#ifndef COPSE_PREDICT_CHUNK_PLAN_H_
#define COPSE_PREDICT_CHUNK_PLAN_H_

#include <cstddef>
#include <functional>

#include "base/context.h"
#include "base/span.h"
#include "data/table.h"
#include "predict/tree_walker.h"
#include "tree/tree.h"

namespace copse {

// Shares a table's rows among threads, in chunks of whole blocks. The blocks do
// not depend on the threads, so neither does a sum that runs over them.
class ChunkPlan {
 public:
  // `kept_per_row` counts numbers that the visitor keeps, if they are many.
  ChunkPlan(const Table& table, View<TreeView> trees, size_t kept_per_row = 0);

  size_t block_rows() const { return block_rows_; }
  size_t block_count() const;

  // Calls `visit` with a walker for each chunk.
  void run(Context& context,
           const std::function<void(TreeWalker&)>& visit) const;

 private:
  const Table& table_;
  View<TreeView> trees_;
  bool copied_;
  size_t max_chunk_rows_;
  size_t block_rows_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_CHUNK_PLAN_H_
