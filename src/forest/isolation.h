#ifndef COPSE_FOREST_ISOLATION_H_
#define COPSE_FOREST_ISOLATION_H_

#include <vector>

#include "base/context.h"
#include "data/table.h"
#include "tree/tree.h"

namespace copse {

// The mean depth at which random splits isolate one of so many rows.
double usual_depth(size_t rows);

// Grows `count` trees with random splits, each on `sample_size` rows (Liu, Ting
// and Zhou, 2008). A leaf's value is the depth at which its rows would be
// isolated, over the usual one.
std::vector<Tree> grow_isolation_trees(const Table& table, size_t count,
                                       size_t sample_size, uint64_t seed,
                                       Context& context);

}  // namespace copse

#endif  // COPSE_FOREST_ISOLATION_H_
