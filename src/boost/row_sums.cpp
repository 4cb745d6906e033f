#include "boost/row_sums.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace copse {
namespace {

constexpr size_t kQuantizedBlockRows = 2048;
// Fewer rows gain little by rounding.
constexpr double kMinRoundedRows = 8192;
// The most that a mean square may be, in units of the squared mean, for the
// typical row to keep its precision.
constexpr double kMaxSpread = 64;

// What drawing one block of rows gives.
struct DrawnBlock {
  size_t rows = 0;
  GradientSum total;
  double squares = 0;
};

}  // namespace

RowSums::RowSums(size_t rows, View<double> weights, Context& context)
    : context_(context), row_count_(rows) {
  const auto count = static_cast<double>(rows);
  std::array sums{count, weights.empty() ? count : 0,
                  weights.empty() ? count : 0};
  for (const double weight : weights) {
    sums[1] += weight;
    sums[2] += 1 / weight;
  }
  context.sum_over_shards(sums);
  all_rows_ = sums[0];
  // Rounding would hide the light rows among very unequal weights.
  const bool weigh_alike =
      sums[1] * sums[2] <= kMaxSpread * all_rows_ * all_rows_;
  may_round_ = weigh_alike && all_rows_ >= kMinRoundedRows &&
               all_rows_ <= NarrowPoint::kMaxTotalRows;
}

void RowSums::start_tree(View<Derivative> derivatives,
                         const Magnitudes& magnitudes) {
  derivatives_ = derivatives;
  own_ = magnitudes;
  std::array sums{own_.sum.gradient, own_.sum.hessian, own_.squares.gradient,
                  own_.squares.hessian};
  context_.sum_over_shards(sums);
  const auto [gradient, hessian, gradient_squares, hessian_squares] = sums;
  // Shards cannot exchange a maximum, but the squares bound it.
  all_ = {{gradient, hessian},
          {gradient_squares, hessian_squares},
          {std::sqrt(gradient_squares), std::sqrt(hessian_squares)}};
  const auto rows = static_cast<size_t>(all_rows_);
  units_ = FixedPoint(rows, all_.sum);
  const auto is_even = [&](double sum, double squares) {
    return squares > 0 && squares / sum / sum * all_rows_ <= kMaxSpread;
  };
  is_narrow_ = may_round_ && is_even(gradient, gradient_squares) &&
               is_even(hessian, hessian_squares);
  if (is_narrow_) {
    narrow_units_ = NarrowPoint(units_);
    is_narrow_ = narrow_units_.capacity(all_.largest, all_.sum, rows) > 0;
  }
  if (is_narrow_) {
    narrow_.resize(row_count_);
  } else {
    wide_.resize(row_count_);
  }
}

// Stores the sums of some rows, and returns their total.
template <class DerivativeOf>
GradientSum RowSums::quantize(View<uint32_t> rows, DerivativeOf derivative_of) {
  GradientSum total;
  if (!is_narrow_) {
    const FixedPoint units = units_;
    GradientSum* wide = wide_.data();
    for (const uint32_t row : rows) {
      wide[row] = units.quantize(derivative_of(row));
    }
    for (const uint32_t row : rows) total += wide[row];
    return total;
  }
  const NarrowPoint units = narrow_units_;
  NarrowSum* narrow = narrow_.data();
  for (size_t from = 0; from < rows.size(); from += narrow_capacity_) {
    NarrowSum sum = 0;
    for (const uint32_t row :
         rows.slice(from, std::min(from + narrow_capacity_, rows.size()))) {
      sum += narrow[row] = units.quantize(derivative_of(row));
    }
    total += units.widen(sum);
  }
  return total;
}

void RowSums::take(View<uint32_t> rows) {
  rows_ = rows;
  narrow_capacity_ = std::max<size_t>(
      narrow_units_.capacity(own_.largest, own_.sum, row_count_), 1);
  total_ = context_.sum_blocks<GradientSum>(
      rows.size(), kQuantizedBlockRows, [&](size_t from, size_t to) {
        return quantize(rows.slice(from, to),
                        [all = derivatives_](size_t row) { return all[row]; });
      });
  context_.sum_over_shards({}, as_integers({&total_, 1}));
  finish(all_.squares.gradient * units_.per_gradient() * units_.per_gradient() *
         static_cast<double>(units_.rows(total_)) / all_rows_);
}

void RowSums::draw_by_gradient(double share, Random random) {
  // The rest of a chance goes by the hessian, so that rows which are fitted
  // well still count.
  constexpr double kByGradient = 0.75;
  constexpr double kCertain = 0x1p32;
  constexpr double kLeast = 1e-280;
  const double drawn = share * all_rows_;
  // The derivatives at which either alone makes a row certain to be drawn.
  const Derivative sure{
      all_.sum.gradient / (drawn * kByGradient) + kLeast,
      all_.sum.hessian / (drawn * (1 - kByGradient)) + kLeast};
  const auto chance_of = [per_gradient = kCertain / sure.gradient,
                          per_hessian =
                              kCertain / sure.hessian](Derivative derivative) {
    return std::min(std::abs(derivative.gradient) * per_gradient +
                        derivative.hessian * per_hessian + 1,
                    double{kCertain});
  };
  // Thousands of rows are drawn, so they cannot sum to twice what is expected.
  narrow_capacity_ = std::max<size_t>(
      narrow_units_.capacity({std::max(own_.largest.gradient, sure.gradient),
                              std::max(own_.largest.hessian, sure.hessian)},
                             {2 * all_.sum.gradient, 2 * all_.sum.hessian},
                             row_count_),
      1);

  drawn_.resize(row_count_);
  const uint64_t seed = random.next();
  std::vector<DrawnBlock> blocks(row_count_ / kQuantizedBlockRows + 1);
  context_.for_blocks(
      row_count_, kQuantizedBlockRows, [&](size_t from, size_t to) {
        const Derivative* derivatives = derivatives_.data();
        uint32_t* rows = &drawn_[from];
        size_t count = 0;
        Random draws(seed, from);
        for (size_t row = from; row < to; ++row) {
          rows[count] = static_cast<uint32_t>(row);
          const auto draw = static_cast<double>(draws.next() >> 32);
          count += draw < chance_of(derivatives[row]) ? 1 : 0;
        }
        double squares = 0;
        const double per_gradient = units_.per_gradient();
        const GradientSum total = quantize({rows, count}, [&](size_t row) {
          const Derivative own = derivatives[row];
          const double factor = kCertain / chance_of(own);
          const double gradient = own.gradient * factor;
          squares += gradient * per_gradient * gradient * per_gradient;
          return Derivative{gradient, own.hessian * factor};
        });
        blocks[from / kQuantizedBlockRows] = {count, total, squares};
      });

  DrawnBlock all;
  for (size_t i = 0; i < blocks.size(); ++i) {
    std::memmove(drawn_.data() + all.rows,
                 drawn_.data() + i * kQuantizedBlockRows,
                 blocks[i].rows * sizeof(uint32_t));
    all = {all.rows + blocks[i].rows, all.total + blocks[i].total,
           all.squares + blocks[i].squares};
  }
  rows_ = {drawn_.data(), all.rows};
  total_ = all.total;
  context_.sum_over_shards({&all.squares, 1}, as_integers({&total_, 1}));
  finish(all.squares);
}

// `squares` sums the squared gradients of the rows, in fixed point.
void RowSums::finish(double squares) {
  const double gain = squares / units_.hessian(total_);
  chance_gain_ = std::isfinite(gain) ? gain : 0;
}

}  // namespace copse
