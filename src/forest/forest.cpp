#include "forest/forest.h"

#include <memory>

#include "grow/cart_grower.h"

namespace copse {
namespace {

// Keeps each row that was drawn with its chance, unless that would leave none.
void thin(View<double> chances, Random& random, std::vector<uint32_t>& counts) {
  std::vector<uint32_t> kept(counts.size());
  bool any_kept = false;
  for (size_t row = 0; row < counts.size(); ++row) {
    kept[row] = random.uniform() < chances[row] ? counts[row] : 0;
    any_kept |= kept[row] > 0;
  }
  if (any_kept) counts.swap(kept);
}

}  // namespace

std::vector<Tree> grow_forest(const BinnedTable& table,
                              const Response& response,
                              const CartSettings& settings, const BagPlan& bags,
                              RowMask out_of_bag, Context& context) {
  std::vector<Tree> trees(bags.count - bags.first);
  const CodeReader reader(table, response.rows, context);
  std::vector<std::unique_ptr<CartGrower>> growers(context.threads());
  context.parallel_for(trees.size(), [&](size_t t, size_t worker) {
    if (!growers[worker]) {
      growers[worker] =
          std::make_unique<CartGrower>(reader, response, settings, context);
    }
    BagPlan::Counts counts;
    Random random = bags.draw(bags.first + t, counts);
    if (!out_of_bag.empty()) {
      out_of_bag.fill(t, counts.rows.size(),
                      [&](size_t row) { return counts.rows[row] == 0; });
    }
    if (!bags.chances.empty()) thin(bags.chances, random, counts.rows);
    trees[t] = growers[worker]->grow(counts.rows, counts.columns, random);
    context.finish_step();
  });
  return trees;
}

void mark_out_of_bag(const BagPlan& bags, View<int32_t> training_rows,
                     RowMask out_of_bag, Context& context) {
  context.parallel_for(bags.count, [&](size_t t, size_t /*worker*/) {
    BagPlan::Counts counts;
    bags.draw(t, counts);
    out_of_bag.fill(t, training_rows.size(), [&](size_t i) {
      const size_t row = static_cast<size_t>(training_rows[i]) - 1;
      return row >= counts.rows.size() || counts.rows[row] == 0;
    });
  });
}

}  // namespace copse
