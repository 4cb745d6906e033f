#ifndef COPSE_PREDICT_WALK_H_
#define COPSE_PREDICT_WALK_H_

#include <cstddef>
#include <cstdint>
#include <functional>

#include "base/context.h"
#include "base/span.h"
#include "data/row_mask.h"
#include "data/table.h"
#include "tree/tree.h"

namespace copse {

struct Landing {
  uint32_t row;
  uint32_t leaf;
};

// Sends a table's rows down trees. The rows are cut into chunks, and each
// chunk passes through the trees in order on one thread, so that sums over
// trees do not depend on the threads.
class Walk {
 public:
  using Visit =
      std::function<void(size_t chunk, size_t tree, View<Landing> landings)>;

  // Makes at least `pieces` chunks, if there are enough rows.
  Walk(const Table& table, size_t pieces);

  size_t chunk_count() const;

  // Reports the leaves that rows reach, a batch at a time. Unless the mask is
  // empty, a tree takes only the rows that it marks.
  void run(View<TreeView> trees, const RowMask& mask, Context& context,
           const Visit& visit) const;

 private:
  const Table& table_;
  size_t chunk_rows_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_WALK_H_
