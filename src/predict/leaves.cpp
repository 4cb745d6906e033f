#include "predict/leaves.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "predict/chunk_plan.h"

namespace copse {

void find_all_leaves(View<TreeView> trees, const Table& table,
                     Span<int32_t> leaves, Context& context) {
  ChunkPlan(table, trees).run(context, [&](TreeWalker& walker) {
    size_t first = 1;
    for (size_t t = 0; t < trees.size(); ++t) {
      for (const Cursor cursor : walker.find_leaves(t, {})) {
        require_intact(cursor.leaf() < trees[t].leaf_count(),
                       "a link points outside its tree");
        leaves[t * table.rows + walker.first_row() + cursor.row] =
            static_cast<int32_t>(first + cursor.leaf());
      }
      first += trees[t].leaf_count();
    }
  });
}

void find_nearest_by_leaves(View<int32_t> leaves, size_t rows,
                            Span<int32_t> nearest, Span<int32_t> shared,
                            Context& context) {
  // A counting sort puts the rows of leaf l at [ends[l - 1], ends[l]).
  std::vector<size_t> ends(*std::max_element(leaves.begin(), leaves.end()) + 2);
  for (const int32_t leaf : leaves) ++ends[leaf + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<uint32_t> members(leaves.size());
  for (size_t cell = 0; cell < leaves.size(); ++cell) {
    members[ends[leaves[cell]]++] = static_cast<uint32_t>(cell % rows);
  }

  const size_t k = nearest.size() / rows;
  std::vector<std::vector<int32_t>> counts_by_worker(context.threads());
  context.parallel_for(rows, [&](size_t row, size_t worker) {
    std::vector<int32_t>& counts = counts_by_worker[worker];
    counts.resize(rows);
    std::vector<uint32_t> met;
    for (size_t cell = row; cell < leaves.size(); cell += rows) {
      for (size_t i = ends[leaves[cell] - 1]; i < ends[leaves[cell]]; ++i) {
        const uint32_t other = members[i];
        if (other != row && counts[other]++ == 0) met.push_back(other);
      }
    }
    const size_t found = std::min(k, met.size());
    std::partial_sort(met.data(), met.data() + found, met.data() + met.size(),
                      [&](uint32_t a, uint32_t b) {
                        return counts[a] != counts[b] ? counts[a] > counts[b]
                                                      : a < b;
                      });
    for (size_t i = 0; i < found; ++i) {
      nearest[row * k + i] = static_cast<int32_t>(met[i]) + 1;
      shared[row * k + i] = counts[met[i]];
    }
    for (const uint32_t other : met) counts[other] = 0;
    context.check();
  });
}

}  // namespace copse
