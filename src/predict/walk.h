#ifndef COPSE_PREDICT_WALK_H_
#define COPSE_PREDICT_WALK_H_

#include <cstddef>
#include <functional>

#include "base/context.h"
#include "base/span.h"
#include "data/row_mask.h"
#include "data/table.h"
#include "predict/descent.h"
#include "tree/tree.h"

namespace copse {

// Sends a table's rows down trees. The rows are cut into blocks that do not
// depend on the threads, and each block passes through the trees in order on
// one thread, so neither do sums over trees or over blocks.
class Walk {
 public:
  using Visit =
      std::function<void(size_t block, size_t tree, View<Place> landings)>;

  explicit Walk(const Table& table);

  size_t block_count() const;

  // Reports the leaves that rows reach, a batch at a time. Unless the mask is
  // empty, a tree takes only the rows that it marks.
  void run(View<TreeView> trees, const RowMask& mask, Context& context,
           const Visit& visit) const;

 private:
  const Table& table_;
  size_t most_chunk_rows_;
  size_t block_rows_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_WALK_H_
