#ifndef COPSE_BOOST_ROW_SUMS_H_
#define COPSE_BOOST_ROW_SUMS_H_

#include <vector>

#include "base/context.h"
#include "base/random.h"
#include "base/span.h"
#include "boost/gradient_sum.h"
#include "boost/magnitudes.h"
#include "boost/narrow_sum.h"

namespace copse {

// Each row's sums, as a histogram is to add them.
template <class Sum>
struct StoredSums {
  const Sum* stored;

  Sum operator[](size_t row) const { return stored[row]; }
};

struct WidenedSums {
  const NarrowSum* stored;
  NarrowPoint units;

  GradientSum operator[](size_t row) const { return units.widen(stored[row]); }
};

// The rows that one tree's splits are chosen from, and their derivatives in
// fixed point. Many rows are rounded to narrow sums, unless a few of them
// dwarf the rest.
class RowSums {
 public:
  // The weights are those of all the training rows, or empty.
  RowSums(size_t rows, View<double> weights, Context& context);

  // Sets the scale for the next tree. The magnitudes are those of all rows.
  void start_tree(View<Derivative> derivatives, const Magnitudes& magnitudes);

  // A draw of very few rows could sum to more than the scale allows for.
  bool can_draw(double share) const {
    return share < 1 && share * all_rows_ >= 64;
  }

  // One of these follows. The first keeps a view of `rows`, which ascend.
  void take(View<uint32_t> rows);
  // Draws at most about this share of the rows, each with a chance that rises
  // with its derivatives, and divides those by the chance.
  void draw_by_gradient(double share, Random random);

  View<uint32_t> rows() const { return rows_; }
  const FixedPoint& units() const { return units_; }
  GradientSum total() const { return total_; }
  // The mean gain of a split that is unrelated to the gradients.
  double chance_gain() const { return chance_gain_; }

  // Calls use(sums), where sums[row] is a GradientSum.
  template <class Use>
  void with_wide(Use use) const {
    if (is_narrow_) {
      use(widened());
    } else {
      use(wide());
    }
  }
  bool is_narrow() const { return is_narrow_; }
  StoredSums<GradientSum> wide() const { return {wide_.data()}; }
  WidenedSums widened() const { return {narrow_.data(), narrow_units_}; }
  // How many rows a narrow sum can hold.
  size_t narrow_capacity() const { return narrow_capacity_; }

 private:
  template <class DerivativeOf>
  GradientSum quantize(View<uint32_t> rows, DerivativeOf derivative_of);
  void finish(double squares);

  Context& context_;
  size_t row_count_;
  // Over all shards.
  double all_rows_ = 0;
  bool may_round_ = false;

  View<Derivative> derivatives_;
  Magnitudes own_;
  Magnitudes all_;
  FixedPoint units_;
  NarrowPoint narrow_units_;
  bool is_narrow_ = false;
  size_t narrow_capacity_ = 0;

  View<uint32_t> rows_;
  std::vector<uint32_t> drawn_;
  // One of these is in use, and has an element for every row.
  std::vector<GradientSum> wide_;
  std::vector<NarrowSum> narrow_;
  GradientSum total_;
  double chance_gain_ = 0;
};

}  // namespace copse

#endif  // COPSE_BOOST_ROW_SUMS_H_
