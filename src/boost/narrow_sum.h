#ifndef COPSE_BOOST_NARROW_SUM_H_
#define COPSE_BOOST_NARROW_SUM_H_

#include <algorithm>
#include <cstring>

#include "boost/gradient_sum.h"

namespace copse {

// A GradientSum of a few thousand rows in one word, which is quicker to add and
// to fetch. From the top: a signed gradient, a hessian, and a count of rows.
using NarrowSum = uint64_t;

// The scale of one tree's narrow sums. The mean gradient is some 400 units, and
// the mean hessian some 200. Rounding is to the nearest, not at random, so that
// neither a seed nor the order of the rows changes it.
class NarrowPoint {
 public:
  static constexpr size_t kMaxTotalRows = (size_t{1} << 26) - 1;

  NarrowPoint() = default;
  explicit NarrowPoint(const FixedPoint& wide)
      : gradient_shift_(FixedPoint::kRangeBits - wide.row_bits() - 8),
        hessian_shift_(FixedPoint::kRangeBits - wide.row_bits() - 7),
        per_gradient_(wide.per_gradient() / power_of_two(gradient_shift_)),
        per_hessian_(wide.per_hessian() * wide.hessian_step() /
                     power_of_two(hessian_shift_)) {}

  // The hessian is at least 1, so that no set of rows is without curvature.
  NarrowSum quantize(Derivative derivative) const {
    return (nearest(derivative.gradient * per_gradient_) << kGradientAt) +
           (nearest(std::max(derivative.hessian * per_hessian_, 1.0))
            << kHessianAt) +
           1;
  }

  GradientSum widen(NarrowSum sum) const {
    return GradientSum::of(
        GradientSum::Lanes{static_cast<int64_t>(gradient_of(sum)),
                           static_cast<int64_t>(hessian_and_rows_of(sum))});
  }

  // Adds `count` sums to as many wide ones, and zeroes them.
  void move_to_wide(NarrowSum* narrow, size_t count, GradientSum* wide) const {
    using Pair = NarrowSum __attribute__((vector_size(16)));
    const NarrowPoint units = *this;
    size_t i = 0;
    for (; i + 2 <= count; i += 2) {
      Pair sums;
      std::memcpy(&sums, narrow + i, sizeof sums);
      const auto first =
          reinterpret_cast<GradientSum::Lanes>(units.gradient_of(sums));
      const auto second =
          reinterpret_cast<GradientSum::Lanes>(units.hessian_and_rows_of(sums));
      wide[i] += GradientSum::of(GradientSum::Lanes{first[0], second[0]});
      wide[i + 1] += GradientSum::of(GradientSum::Lanes{first[1], second[1]});
    }
    if (i < count) wide[i] += widen(narrow[i]);
    std::fill_n(narrow, count, 0);
  }

  // How many rows a sum can hold, given the `largest` derivatives of one row,
  // and the magnitudes of all `rows` in `total`.
  size_t capacity(Derivative largest, Derivative total, size_t rows) const {
    const auto within = [&](double room, double most, double all) {
      return all + static_cast<double>(rows) < room ? room : room / (most + 1);
    };
    return static_cast<size_t>(
        std::min({static_cast<double>(kMaxRows),
                  within(kMaxGradient, largest.gradient * per_gradient_,
                         total.gradient * per_gradient_),
                  within(kMaxHessian, largest.hessian * per_hessian_,
                         total.hessian * per_hessian_)}));
  }

 private:
  static constexpr int kHessianAt = 14;
  static constexpr int kGradientAt = 38;
  static constexpr NarrowSum kMaxRows = (1U << kHessianAt) - 1;
  static constexpr NarrowSum kMaxHessian =
      (1U << (kGradientAt - kHessianAt)) - 1;
  static constexpr NarrowSum kMaxGradient = (1U << (63 - kGradientAt)) - 1;

  // These take one sum or a vector of them. The first extends the sign without
  // a signed shift, which vectors of long words lack.
  template <class Sums>
  Sums gradient_of(Sums sums) const {
    constexpr NarrowSum kSign = kMaxGradient + 1;
    return (((sums >> kGradientAt) ^ kSign) - kSign) << gradient_shift_;
  }
  template <class Sums>
  Sums hessian_and_rows_of(Sums sums) const {
    return (sums >> kHessianAt & kMaxHessian) << hessian_shift_ |
           (sums & kMaxRows);
  }

  static double power_of_two(int bits) {
    return static_cast<double>(int64_t{1} << bits);
  }

  // Adding the constant leaves the nearest whole number in the low 51 bits.
  static uint64_t nearest(double number) {
    number += 0x1.8p52;
    uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
  }

  int gradient_shift_ = 0;
  int hessian_shift_ = 0;
  double per_gradient_ = 1;
  double per_hessian_ = 1;
};

}  // namespace copse

#endif  // COPSE_BOOST_NARROW_SUM_H_
