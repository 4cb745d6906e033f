#include "predict/sum.h"

#include "predict/walk.h"

namespace copse {

void add_trees(const Summed& summed, const Table& table, Span<double> sums,
               Context& context) {
  Walk(table).run(
      summed.trees, {}, context,
      [&](size_t /*block*/, size_t t, View<Place> leaves) {
        const double factor = summed.factors.empty() ? 1 : summed.factors[t];
        const TreeView tree = summed.trees[t];
        for (const Place leaf : leaves) {
          read_leaf(tree, leaf.leaf(), summed.outputs, summed.reading,
                    [&](size_t k, double value) {
                      sums[k * table.rows + leaf.row] += factor * value;
                    });
        }
      });
}

}  // namespace copse
