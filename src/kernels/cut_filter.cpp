#include "kernels/cut_filter.h"

#include "kernels/vectors.h"

namespace copse {
namespace {

// The high halves of some cuts' left sums, and the low ones that count rows.
template <class V, class Ints = typename V::Ints>
struct LeftSums {
  Ints gradient;
  Ints hessian;
  Ints rows;

  template <class Words>
  LeftSums(const int64_t* cuts, const Words& added) {
    Ints cut[4];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
      V::load_apart(cut[i], cuts + 2 * i);
      cut[i] = reinterpret_cast<Ints>(reinterpret_cast<Words>(cut[i]) + added);
    }
    Ints even;
    Ints odd;
    V::zip_low(even, cut[0], cut[2]);
    V::zip_low(odd, cut[1], cut[3]);
    V::zip_high(gradient, even, odd);
    V::zip_high(even, cut[0], cut[2]);
    V::zip_high(odd, cut[1], cut[3]);
    V::zip_low(rows, even, odd);
    V::zip_high(hessian, even, odd);
  }
};

// A CutFilter with each of its numbers in every lane.
template <class V>
class LaneFilter {
 public:
  explicit LaneFilter(const CutFilter& filter) {
    V::repeat_16(extra_, filter.extra.data());
    V::repeat(gradient_, static_cast<uint32_t>(filter.total[0] >> 32));
    V::repeat(hessian_, static_cast<uint32_t>(filter.total[1] >> 32));
    V::repeat(row_mask_, filter.row_mask);
    V::repeat(min_rows_, filter.min_rows);
    V::repeat(max_rows_, filter.max_rows);
    V::repeat(l2_, filter.l2);
    // Single precision must not rule out a cut that only just beats the score.
    V::repeat(score_to_beat_, filter.score_to_beat * (1 - 2e-6F));
  }

  // A bit for each of a vector of cuts that cannot beat the score.
  unsigned rule_out(const int64_t* cuts) const {
    LeftSums<V> sums(cuts, extra_);
    Floats left_square;
    Floats left;
    bound(sums, left_square, left);
    take_from(gradient_, sums.gradient);
    take_from(hessian_, sums.hessian);
    Floats right_square;
    Floats right;
    bound(sums, right_square, right);
    const Ints rows = sums.rows & row_mask_;
    return V::bits_of((left_square * right + right_square * left <
                       score_to_beat_ * (left * right)) |
                      (min_rows_ > rows) | (rows > max_rows_));
  }

 private:
  using Ints = typename V::Ints;
  using Floats = typename V::Floats;
  using Unsigned = typename V::template Of<uint32_t>;

  // Each bound allows for the low halves, which add less than 1.
  void bound(const LeftSums<V>& sums, Floats& max_square,
             Floats& min_hessian) const {
    const auto size = reinterpret_cast<Floats>(
        reinterpret_cast<Ints>(__builtin_convertvector(sums.gradient, Floats)) &
        INT32_MAX);
    max_square = (size + 1) * (size + 1);
    const Ints hessian = sums.hessian > 2 ? sums.hessian : 2;
    min_hessian = __builtin_convertvector(hessian, Floats) - 2 + l2_;
  }

  // Cuts past the last hold anything, so this may wrap around.
  static void take_from(const Unsigned& total, Ints& part) {
    part = reinterpret_cast<Ints>(total - reinterpret_cast<Unsigned>(part));
  }

  typename V::template Of<int64_t> extra_;
  Unsigned gradient_;
  Unsigned hessian_;
  Ints row_mask_;
  Ints min_rows_;
  Ints max_rows_;
  Floats l2_;
  Floats score_to_beat_;
};

}  // namespace

PassedCuts filter_cuts(const CutFilter& filter, const int64_t* cuts,
                       size_t from, size_t to, bool avx2) {
  return run_kernel(avx2, [=, &filter](auto vectors) -> PassedCuts {
    using V = decltype(vectors);
    const LaneFilter<V> lanes(filter);
    for (size_t first = from; first < to; first += CutFilter::kLanes) {
      unsigned bits = 0xFF;
#pragma GCC unroll 2
      for (size_t i = 0; i < CutFilter::kLanes; i += V::kInts) {
        bits ^= lanes.rule_out(cuts + 2 * (first + i)) << i;
      }
      if (bits != 0) return {first, bits};
    }
    return {to, 0};
  });
}

}  // namespace copse
