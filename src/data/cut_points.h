#ifndef COPSE_DATA_CUT_POINTS_H_
#define COPSE_DATA_CUT_POINTS_H_

#include <vector>

#include "data/value_counts.h"

namespace copse {

// Cuts ascending values into at most `max_bins` bins. Bin b holds the values in
// (cuts[b - 1], cuts[b]], and the last bin has no cut.
std::vector<double> choose_cuts(const std::vector<ValueCount>& distinct,
                                size_t max_bins);

}  // namespace copse

#endif  // COPSE_DATA_CUT_POINTS_H_
