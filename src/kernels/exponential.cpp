#include "kernels/exponential.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "kernels/vectors.h"

namespace copse {
namespace {

template <class V>
using RealsOf = typename V::template Of<double>;

template <class Reals>
void load_some(Reals& lanes, const double* values, size_t count) {
  lanes = Reals{};
  std::memcpy(&lanes, values, count * sizeof(double));
}

template <class Reals>
void store_some(double* values, const Reals& lanes, size_t count) {
  std::memcpy(values, &lanes, count * sizeof(double));
}

template <class Reals>
void store_pairs(double* pairs, const Reals& first, const Reals& second,
                 size_t count) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    store(pairs + 2 * i, RealsOf<PlainVectors>{first[i], second[i]});
  }
}

template <class Reals>
void raise_to(Reals& x, const Reals& least) {
  x = x > least ? x : least;
}

// exp(x) = 2^k exp(r), where k is a whole number and |r| is at most log(2) / 2,
// so that thirteen terms of the series suffice.
template <class Reals>
void exponentiate_lanes(Reals& x) {
  using Bits = typename VectorOf<uint64_t, sizeof(Reals)>::Type;
  // Adding this rounds to a whole number, and leaves it in the low bits.
  constexpr double kRounder = 0x1.8p52;
  constexpr double kLog2High = 0x1.62e42feep-1;
  constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
  const Reals rounded = x * (1 / (kLog2High + kLog2Low)) + kRounder;
  const Reals k = rounded - kRounder;
  const Reals r = x - k * kLog2High - k * kLog2Low;
  const Reals r2 = r * r;
  const Reals r4 = r2 * r2;
  const Reals from_2 =
      (1.0 / 2 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
  const Reals from_6 =
      (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
  const Reals from_10 =
      (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600);
  const Reals series = 1 + (r + r2 * (from_2 + r4 * (from_6 + r4 * from_10)));
  x = reinterpret_cast<Reals>(reinterpret_cast<Bits>(series) +
                              (reinterpret_cast<Bits>(rounded) << 52));
}

// Calls visit(i, count) for every vector of rows, and then for each that is
// left. The count is a constant, so that copying them is one instruction.
template <class Reals, class Visit>
void visit_lanes(size_t rows, Visit visit) {
  constexpr size_t kLanes = sizeof(Reals) / sizeof(double);
  size_t i = 0;
  for (; i + kLanes <= rows; i += kLanes) {
    visit(i, std::integral_constant<size_t, kLanes>());
  }
  for (; i < rows; ++i) visit(i, std::integral_constant<size_t, 1>());
}

// Writes the rows' top scores and their sums of odds. Calls keep(class, first
// row, odds, count) for the odds against the top class.
template <class Reals, class Keep>
void find_softmax_odds(const ClassScores& scores, double* tops, double* sums,
                       Keep keep) {
  std::copy_n(scores.first, scores.rows, tops);
  std::fill_n(sums, scores.rows, 0);
  const auto for_each_class = [&](auto visit) {
    for (size_t k = 0; k < scores.classes; ++k) {
      const double* own = scores.first + k * scores.stride;
      visit_lanes<Reals>(scores.rows, [&](size_t i, auto count) {
        Reals score;
        Reals top;
        load_some(score, own + i, count);
        load_some(top, tops + i, count);
        visit(k, i, count, score, top);
      });
    }
  };
  for_each_class(
      [=](size_t /*k*/, size_t i, size_t count, Reals& score, Reals& top) {
        raise_to(top, score);
        store_some(tops + i, top, count);
      });
  for_each_class(
      [=](size_t k, size_t i, size_t count, Reals& odds, Reals& top) {
        odds -= top;
        raise_to(odds, Reals{} - kLargestExponent);
        exponentiate_lanes(odds);
        Reals sum;
        load_some(sum, sums + i, count);
        store_some(sums + i, sum + odds, count);
        keep(k, i, odds, count);
      });
}

}  // namespace

void exponentiate(Span<double> values, bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    using Reals = RealsOf<decltype(vectors)>;
    visit_lanes<Reals>(values.size(), [=](size_t i, auto count) {
      Reals x;
      load_some(x, &values[i], count);
      exponentiate_lanes(x);
      store_some(&values[i], x, count);
    });
  });
}

// It uses the wrong class's probability, which stays precise when it is tiny.
void logistic_derivatives(View<double> truths, const double* scores,
                          double* derivatives, bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    using Reals = RealsOf<decltype(vectors)>;
    visit_lanes<Reals>(truths.size(), [=](size_t i, auto count) {
      Reals truth;
      Reals score;
      load_some(truth, &truths[i], count);
      load_some(score, scores + i, count);
      const Reals away = 1 - 2 * truth;
      Reals odds = away * score;
      raise_to(odds, Reals{} - kLargestExponent);
      odds = -odds;
      raise_to(odds, Reals{} - kLargestExponent);
      exponentiate_lanes(odds);
      const Reals wrong = 1 / (1 + odds);
      store_pairs(derivatives + 2 * i, away * wrong, odds * wrong * wrong,
                  count);
    });
  });
}

void softmax_derivatives(const ClassScores& scores, double factor,
                         double* derivatives, bool avx2) {
  const size_t rows = scores.rows;
  std::vector<double> scratch((scores.classes + 2) * rows);
  double* sums = scratch.data();
  double* all_odds = sums + 2 * rows;
  run_kernel(avx2, [=](auto vectors) {
    using Reals = RealsOf<decltype(vectors)>;
    find_softmax_odds<Reals>(
        scores, sums + rows, sums,
        [=](size_t k, size_t i, const Reals& odds, size_t count) {
          store_some(all_odds + k * rows + i, odds, count);
        });
    for (size_t i = 0; i < rows; ++i) sums[i] = 1 / sums[i];
    Reals factors;
    decltype(vectors)::repeat(factors, factor);
    for (size_t k = 0; k < scores.classes; ++k) {
      visit_lanes<Reals>(rows, [=, &factors](size_t i, auto count) {
        Reals odds;
        Reals per_odds;
        load_some(odds, all_odds + k * rows + i, count);
        load_some(per_odds, sums + i, count);
        const Reals p = odds * per_odds;
        store_pairs(derivatives + 2 * (k * scores.stride + i), p,
                    factors * p * (1 - p), count);
      });
    }
  });
}

void sum_softmax_odds(const ClassScores& scores, double* tops, double* sums,
                      bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    using Reals = RealsOf<decltype(vectors)>;
    find_softmax_odds<Reals>(scores, tops, sums,
                             [](size_t, size_t, const Reals&, size_t) {});
  });
}

}  // namespace copse
