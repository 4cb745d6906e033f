#ifndef COPSE_LINEAR_NEIGHBORS_H_
#define COPSE_LINEAR_NEIGHBORS_H_

#include "base/context.h"
#include "base/span.h"
#include "data/response.h"
#include "data/table.h"
#include "linear/metric_space.h"

namespace copse {

struct NeighborSettings {
  // At least 1, and at most the training rows.
  size_t k = 1;
  // Whether a neighbour's weight is also divided by its distance.
  bool by_distance = false;
};

// Writes the mean response, or each class's share, among each query's k nearest
// training rows. Of rows equally near, the earlier are taken.
void average_neighbors(const MetricSpace& space, const Table& training,
                       const Response& response, const Table& queries,
                       NeighborSettings settings, Span<double> scores,
                       Context& context);

}  // namespace copse

#endif  // COPSE_LINEAR_NEIGHBORS_H_
