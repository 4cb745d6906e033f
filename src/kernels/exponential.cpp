#include "kernels/exponential.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <vector>

#include "kernels/avx2.h"

namespace copse {
namespace {

constexpr size_t kLanes = 4;
using Reals = double __attribute__((vector_size(8 * kLanes)));
using Bits = uint64_t __attribute__((vector_size(8 * kLanes)));

// Vectors go by reference, since the convention for passing them by value
// depends on AVX.
void load(Reals& lanes, const double* values, size_t count) {
  lanes = Reals{};
  std::memcpy(&lanes, values, count * sizeof(double));
}

void store(double* values, const Reals& lanes, size_t count) {
  std::memcpy(values, &lanes, count * sizeof(double));
}

void store_pairs(double* pairs, const Reals& first, const Reals& second,
                 size_t count) {
  const Reals low{first[0], second[0], first[1], second[1]};
  const Reals high{first[2], second[2], first[3], second[3]};
  store(pairs, low, std::min(2 * count, kLanes));
  if (count == kLanes) store(pairs + kLanes, high, kLanes);
}

void raise_to(Reals& x, const Reals& least) { x = x > least ? x : least; }

// exp(x) = 2^k exp(r), where k is a whole number and |r| is at most log(2) / 2,
// so that thirteen terms of the series suffice.
void exponentiate_lanes(Reals& x) {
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

// Calls visit(i, count) for every four rows, and then for each that is left.
// The count is a constant, so that copying them is one instruction.
template <class Visit>
[[gnu::always_inline]] inline void visit_lanes(size_t rows, Visit visit) {
  size_t i = 0;
  for (; i + kLanes <= rows; i += kLanes) {
    visit(i, std::integral_constant<size_t, kLanes>());
  }
  for (; i < rows; ++i) visit(i, std::integral_constant<size_t, 1>());
}

template <class Kernel>
[[gnu::flatten]] void run_portably(Kernel kernel) {
  kernel();
}

#ifdef COPSE_HAS_AVX2
template <class Kernel>
[[gnu::flatten]] COPSE_FOR_AVX2 void run_with_avx2(Kernel kernel) {
  kernel();
}
#endif

template <class Kernel>
void run_kernel([[maybe_unused]] bool avx2, Kernel kernel) {
#ifdef COPSE_HAS_AVX2
  if (avx2) return run_with_avx2(kernel);
#endif
  run_portably(kernel);
}

// Writes the rows' top scores and their sums of odds. Calls keep(class, first
// row, odds, count) for the odds against the top class.
template <class Keep>
void find_softmax_odds(const ClassScores& scores, double* tops, double* sums,
                       Keep keep) {
  std::copy_n(scores.first, scores.rows, tops);
  std::fill_n(sums, scores.rows, 0);
  const auto for_each_class = [&](auto visit) {
    for (size_t k = 0; k < scores.classes; ++k) {
      const double* own = scores.first + k * scores.stride;
      visit_lanes(scores.rows, [&](size_t i, auto count) {
        Reals score;
        Reals top;
        load(score, own + i, count);
        load(top, tops + i, count);
        visit(k, i, count, score, top);
      });
    }
  };
  for_each_class(
      [=](size_t /*k*/, size_t i, size_t count, Reals& score, Reals& top) {
        raise_to(top, score);
        store(tops + i, top, count);
      });
  for_each_class(
      [=](size_t k, size_t i, size_t count, Reals& odds, Reals& top) {
        odds -= top;
        raise_to(odds, Reals{} - kLargestExponent);
        exponentiate_lanes(odds);
        Reals sum;
        load(sum, sums + i, count);
        store(sums + i, sum + odds, count);
        keep(k, i, odds, count);
      });
}

}  // namespace

void exponentiate(Span<double> values, bool avx2) {
  run_kernel(avx2, [=] {
    visit_lanes(values.size(), [=](size_t i, auto count) {
      Reals x;
      load(x, &values[i], count);
      exponentiate_lanes(x);
      store(&values[i], x, count);
    });
  });
}

// It uses the wrong class's probability, which stays precise when it is tiny.
void logistic_derivatives(View<double> truths, const double* scores,
                          double* derivatives, bool avx2) {
  run_kernel(avx2, [=] {
    visit_lanes(truths.size(), [=](size_t i, auto count) {
      Reals truth;
      Reals score;
      load(truth, &truths[i], count);
      load(score, scores + i, count);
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
  run_kernel(avx2, [=] {
    find_softmax_odds(scores, sums + rows, sums,
                      [=](size_t k, size_t i, const Reals& odds, size_t count) {
                        store(all_odds + k * rows + i, odds, count);
                      });
    for (size_t i = 0; i < rows; ++i) sums[i] = 1 / sums[i];
    for (size_t k = 0; k < scores.classes; ++k) {
      visit_lanes(rows, [=](size_t i, auto count) {
        Reals odds;
        Reals per_odds;
        load(odds, all_odds + k * rows + i, count);
        load(per_odds, sums + i, count);
        const Reals p = odds * per_odds;
        store_pairs(derivatives + 2 * (k * scores.stride + i), p,
                    factor * p * (1 - p), count);
      });
    }
  });
}

void sum_softmax_odds(const ClassScores& scores, double* tops, double* sums,
                      bool avx2) {
  run_kernel(avx2, [=] {
    find_softmax_odds(scores, tops, sums,
                      [](size_t, size_t, const Reals&, size_t) {});
  });
}

}  // namespace copse
