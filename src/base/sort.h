#ifndef COPSE_BASE_SORT_H_
#define COPSE_BASE_SORT_H_

#include <cstring>
#include <vector>

#include "base/span.h"

namespace copse {

// Sorts 64-bit keys with few branches, which is several times as fast as
// std::sort here. It keeps its scratch space between calls.
class KeySorter {
 public:
  void sort(Span<uint64_t> keys);

 private:
  void sort_by_high_half(Span<uint64_t> keys);

  std::vector<uint64_t> buffer_;
};

// A key that sorts by `major`, then by `minor`.
inline uint64_t pair_key(uint32_t major, uint32_t minor) {
  return uint64_t{major} << 32 | minor;
}
inline uint32_t major_of(uint64_t key) {
  return static_cast<uint32_t>(key >> 32);
}
inline uint32_t minor_of(uint64_t key) { return static_cast<uint32_t>(key); }

// A key that sorts as the number does. Both zeros have the same key.
inline uint64_t number_key(double number) {
  number += 0.0;
  uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return bits ^ ((0 - (bits >> 63)) | uint64_t{1} << 63);
}

inline double number_of(uint64_t key) {
  const uint64_t bits = key ^ (((key >> 63) - 1) | uint64_t{1} << 63);
  double number = 0;
  std::memcpy(&number, &bits, sizeof number);
  return number;
}

struct WeightedValue {
  double value;
  double weight;
};

// The least value with at least `share` of the weight at or below it. If that
// is exactly the share, it is the midpoint to the next value.
double weighted_quantile(std::vector<WeightedValue>& values, double share);

}  // namespace copse

#endif  // COPSE_BASE_SORT_H_
