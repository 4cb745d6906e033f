#ifndef COPSE_DATA_BIN_FINDER_H_
#define COPSE_DATA_BIN_FINDER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace copse {

// Counts the ascending cuts that lie below a number, by binary search without
// branches. NaN has none below it.
class BinFinder {
 public:
  static constexpr size_t kBatch = 256;
  using Numbers = std::array<double, kBatch>;
  using Bins = std::array<uint32_t, kBatch>;

  explicit BinFinder(std::vector<double> cuts = {}) : cuts_(std::move(cuts)) {
    while (2 * first_step_ <= cuts_.size()) first_step_ *= 2;
    cuts_.resize(2 * first_step_, std::numeric_limits<double>::infinity());
  }

  uint32_t find(double number) const {
    uint32_t bin = 0;
    search<1>(&number, &bin);
    return bin;
  }

  // Finds the bins of at least the first `count` numbers.
  void find(const Numbers& numbers, size_t count, Bins& bins) const {
    // A search waits on its loads, so several run at once.
    constexpr size_t kTogether = 8;
    for (size_t i = 0; i < count; i += kTogether) {
      search<kTogether>(&numbers[i], &bins[i]);
    }
  }

 private:
  template <size_t kCount>
  void search(const double* numbers, uint32_t* bins) const {
    std::array<size_t, kCount> below{};
    for (size_t step = first_step_; step > 0; step /= 2) {
      const double* cuts = &cuts_[step - 1];
#pragma GCC unroll 8
      for (size_t i = 0; i < kCount; ++i) {
        below[i] += step * static_cast<size_t>(cuts[below[i]] < numbers[i]);
      }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < kCount; ++i) {
      bins[i] = static_cast<uint32_t>(below[i]);
    }
  }

  std::vector<double> cuts_;
  size_t first_step_ = 1;
};

}  // namespace copse

#endif  // COPSE_DATA_BIN_FINDER_H_
