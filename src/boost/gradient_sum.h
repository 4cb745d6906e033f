#ifndef COPSE_BOOST_GRADIENT_SUM_H_
#define COPSE_BOOST_GRADIENT_SUM_H_

#include <cstring>

#include "base/span.h"
#include "loss/loss.h"

namespace copse {

// The gradient, hessian and number of some rows, in fixed point. Integers
// subtract exactly, and their sums cannot depend on order or threads.
struct alignas(16) GradientSum {
  int64_t gradient = 0;
  // The hessian in the high bits, and the row count in the low ones.
  int64_t hessian_and_rows = 0;

  bool empty() const { return hessian_and_rows == 0; }
  GradientSum operator+(GradientSum other) const {
    return of(lanes() + other.lanes());
  }
  void operator+=(GradientSum other) { *this = *this + other; }
  GradientSum operator-(GradientSum other) const {
    return of(lanes() - other.lanes());
  }

  // As two lanes, each sum compiles to one vector instruction.
  using Lanes = int64_t __attribute__((vector_size(16)));
  Lanes lanes() const {
    Lanes lanes;
    std::memcpy(&lanes, this, sizeof lanes);
    return lanes;
  }
  static GradientSum of(Lanes lanes) {
    GradientSum sums;
    std::memcpy(static_cast<void*>(&sums), &lanes, sizeof sums);
    return sums;
  }
};

inline Span<int64_t> as_integers(Span<GradientSum> sums) {
  return {reinterpret_cast<int64_t*>(sums.data()), 2 * sums.size()};
}

// The fixed-point scale of one tree's sums. It is set by the totals over all
// rows, so nothing can overflow, and an outlier costs the other rows few bits.
class FixedPoint {
 public:
  // The magnitudes of all rows sum to 2 to this power.
  static constexpr int kRangeBits = 61;

  FixedPoint() = default;

  // `magnitudes` sums the absolute gradients, and the hessians.
  FixedPoint(size_t rows, Derivative magnitudes) {
    while (rows >> row_bits_ != 0) ++row_bits_;
    constexpr auto kRange = static_cast<double>(int64_t{1} << kRangeBits);
    constexpr double kLeast = 1e-280;
    if (magnitudes.gradient > kLeast) {
      per_gradient_ = kRange / magnitudes.gradient;
    }
    if (magnitudes.hessian > kLeast) {
      per_hessian_ = kRange / static_cast<double>(int64_t{1} << row_bits_) /
                     magnitudes.hessian;
    }
  }

  // The hessian rounds up, so that no set of rows is without curvature.
  GradientSum quantize(Derivative derivative) const {
    const int64_t hessian =
        static_cast<int64_t>(derivative.hessian * per_hessian_) + 1;
    return {static_cast<int64_t>(derivative.gradient * per_gradient_),
            (hessian << row_bits_) + 1};
  }

  int row_bits() const { return row_bits_; }
  size_t row_mask() const { return (size_t{1} << row_bits_) - 1; }
  size_t rows(GradientSum sums) const {
    return static_cast<size_t>(sums.hessian_and_rows) & row_mask();
  }
  // What one unit of hessian adds to its word.
  double hessian_step() const {
    return static_cast<double>(int64_t{1} << row_bits_);
  }

  // These are in fixed-point units: per_gradient() or per_hessian() of them
  // make 1.
  static double gradient(GradientSum sums) {
    return static_cast<double>(sums.gradient);
  }
  double hessian(GradientSum sums) const {
    return static_cast<double>(sums.hessian_and_rows >> row_bits_);
  }
  double per_gradient() const { return per_gradient_; }
  double per_hessian() const { return per_hessian_; }

 private:
  int row_bits_ = 0;
  double per_gradient_ = 1;
  double per_hessian_ = 1;
};

}  // namespace copse

#endif  // COPSE_BOOST_GRADIENT_SUM_H_
