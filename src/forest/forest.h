#ifndef COPSE_FOREST_FOREST_H_
#define COPSE_FOREST_FOREST_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/binned.h"
#include "data/response.h"
#include "data/row_mask.h"
#include "data/sampling.h"
#include "grow/settings.h"
#include "tree/tree.h"

namespace copse {

// Grows a tree on each bag. Unless `out_of_bag` is empty, marks in it the rows
// that each tree did not draw.
std::vector<Tree> grow_forest(const BinnedTable& table,
                              const Response& response,
                              const CartSettings& settings, const BagPlan& bags,
                              RowMask out_of_bag, Context& context);

// Redraws the bags, and marks for each tree the rows that it did not learn
// from. `training_rows` gives each row's number in training, from 1; any other
// number stands for a new row.
void mark_out_of_bag(const BagPlan& bags, View<int32_t> training_rows,
                     RowMask out_of_bag, Context& context);

}  // namespace copse

#endif  // COPSE_FOREST_FOREST_H_
