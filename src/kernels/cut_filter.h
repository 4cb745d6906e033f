#ifndef COPSE_KERNELS_CUT_FILTER_H_
#define COPSE_KERNELS_CUT_FILTER_H_

#include <array>
#include <cstddef>
#include <cstdint>

namespace copse {

// Rules out the cuts of a histogram that cannot beat a score, eight at a time.
// A cut is given as the two 64-bit words of its left side's GradientSum. Only
// their high halves are read, so the units here are 2^32 times as large.
struct CutFilter {
  static constexpr size_t kLanes = 8;

  // The node's sums, and those that are added to every cut's left side.
  std::array<int64_t, 2> total;
  std::array<int64_t, 2> extra;
  // The bits that count rows, and how many rows the left side may have.
  int32_t row_mask;
  int32_t min_rows;
  int32_t max_rows;
  float l2;
  // A cut's score is G^2 / (H + l2), summed over both sides.
  float score_to_beat;
};

struct PassedCuts {
  size_t first;
  // Bit i stands for cut first + i, which may lie past the last.
  unsigned bits;
};

// Finds the next eight of the cuts [from, to) among which some pass, or else
// sets no bits. Reads up to seven cuts past the last.
PassedCuts filter_cuts(const CutFilter& filter, const int64_t* cuts,
                       size_t from, size_t to, bool avx2);

}  // namespace copse

#endif  // COPSE_KERNELS_CUT_FILTER_H_
