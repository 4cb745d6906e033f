#ifndef COPSE_PREDICT_SIEVE_H_
#define COPSE_PREDICT_SIEVE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/bin_finder.h"
#include "data/table.h"
#include "kernels/sift.h"
#include "tree/tree.h"

namespace copse {

// Sends many rows through small trees, as boosters have. Each value becomes a
// byte, its rank among the trees' thresholds, and every split then tests a
// whole batch of rows at once.
class Sieve {
 public:
  using Visit =
      std::function<void(size_t tree, size_t first_row, View<uint8_t> leaves)>;

  // Whether it can take these trees, and would repay being set up.
  static bool suits(View<TreeView> trees, const Table& table,
                    const Context& context);

  Sieve(View<TreeView> trees, const Table& table, Context& context);

  // Each batch of rows meets the trees in order, on one thread.
  void run(Context& context, const Visit& visit) const;

 private:
  // A column that the trees use. A factor has one plane. A number has two for
  // each page of its ranks, with the missing values above and below the rest.
  struct Source {
    std::vector<uint64_t> threshold_keys;
    BinFinder ranks;
    uint32_t first_plane = 0;
    uint32_t planes = 0;
  };

  void list_sources(Context& context);
  void build_gates(const TreeView& tree, Span<Gate> gates) const;
  void fill_planes(size_t j, size_t from, size_t to, Plane* planes) const;

  View<TreeView> trees_;
  const Table& table_;
  std::vector<Source> sources_;
  uint32_t plane_count_ = 0;
  std::vector<Gate> gates_;
  std::vector<size_t> first_gates_{0};
};

}  // namespace copse

#endif  // COPSE_PREDICT_SIEVE_H_
