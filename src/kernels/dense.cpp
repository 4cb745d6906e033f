#include "kernels/dense.h"

#include <algorithm>

#include "kernels/vectors.h"

namespace copse {
namespace {

template <class V>
using FloatsOf = typename V::Floats;

// So many rows of the right factor, two vectors wide, stay in the cache.
constexpr size_t kPanelRows = 256;

// Adds kRowStep rows of `left` times a panel to the `sums`, whose rows lie
// `sum_step` apart, and writes them to `product`.
template <class V>
void multiply_tile(const FloatMatrix& left, const float* panel,
                   const float* sums, size_t sum_step, float* product,
                   size_t product_step) {
  using Floats = FloatsOf<V>;
  Floats tile[kRowStep][2];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 8
  for (size_t i = 0; i < 2 * kRowStep; ++i) {
    load(tile[i / 2][i % 2], sums + i / 2 * sum_step + i % 2 * V::kInts);
  }
  const float* factors = left.data;
#pragma GCC unroll 2
  for (size_t k = 0; k < left.columns; ++k, factors += left.column_step) {
    Floats low;
    Floats high;
    load(low, panel + 2 * k * V::kInts);
    load(high, panel + (2 * k + 1) * V::kInts);
#pragma GCC unroll 4
    for (size_t i = 0; i < kRowStep; ++i) {
      Floats factor;
      V::repeat(factor, factors[i * left.row_step]);
      tile[i][0] += factor * low;
      tile[i][1] += factor * high;
    }
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < 2 * kRowStep; ++i) {
    store(product + i / 2 * product_step + i % 2 * V::kInts,
          tile[i / 2][i % 2]);
  }
}

// Copies `count` rows of some columns of a matrix next to each other.
template <size_t kColumns>
void pack_panel(const FloatMatrix& matrix, const float* first, size_t count,
                float* panel) {
  for (size_t k = 0; k < count; ++k, first += matrix.row_step) {
    if (matrix.column_step == 1) {
      std::memcpy(panel + k * kColumns, first, kColumns * sizeof(float));
      continue;
    }
#pragma GCC unroll 16
    for (size_t j = 0; j < kColumns; ++j) {
      panel[k * kColumns + j] = first[j * matrix.column_step];
    }
  }
}

}  // namespace

void multiply(const FloatMatrix& left, const FloatMatrix& right,
              const float* bias, float* product, bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    using V = decltype(vectors);
    constexpr size_t kColumns = 2 * V::kInts;
    static constexpr std::array<float, kColumns> kZeros{};
    alignas(16) std::array<float, kPanelRows * kColumns> panel;
    for (size_t k = 0; k < right.rows; k += kPanelRows) {
      FloatMatrix part = left;
      part.columns = std::min(kPanelRows, right.rows - k);
      for (size_t j = 0; j < right.columns; j += kColumns) {
        pack_panel<kColumns>(
            right, right.data + k * right.row_step + j * right.column_step,
            part.columns, panel.data());
        const float* start = bias != nullptr ? bias + j : kZeros.data();
        for (size_t i = 0; i < left.rows; i += kRowStep) {
          part.data = left.data + i * left.row_step + k * left.column_step;
          float* tile = product + i * right.columns + j;
          multiply_tile<V>(part, panel.data(), k > 0 ? tile : start,
                           k > 0 ? right.columns : 0, tile, right.columns);
        }
      }
    }
  });
}

void activate(Span<float> values, const float* factors, float* slopes,
              bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    using V = decltype(vectors);
    for (size_t i = 0; i < values.size(); i += V::kInts) {
      FloatsOf<V> x;
      load(x, &values[i]);
      FloatsOf<V> length = 1 + x * x;
      V::take_root(length);
      const FloatsOf<V> inverse = 1 / length;
      const FloatsOf<V> half_sine = 0.5F * x * inverse;
      const FloatsOf<V> gate = 0.5F + half_sine;
      if (slopes == nullptr) {
        store(&values[i], x * gate);
        continue;
      }
      FloatsOf<V> factor;
      load(factor, factors + i);
      store(&values[i], x * gate * factor);
      store(slopes + i, (gate + half_sine * inverse * inverse) * factor);
    }
  });
}

void finish_errors(Span<float> errors, const float* slopes, Span<float> sums,
                   bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    using V = decltype(vectors);
    for (size_t j = 0; j < sums.size(); j += V::kInts) {
      FloatsOf<V> sum{};
      for (size_t i = j; i < errors.size(); i += sums.size()) {
        FloatsOf<V> error;
        load(error, &errors[i]);
        if (slopes != nullptr) {
          FloatsOf<V> slope;
          load(slope, slopes + i);
          store(&errors[i], error *= slope);
        }
        sum += error;
      }
      store(&sums[j], sum);
    }
  });
}

void take_adam_step(Span<float> parameters, const float* gradient,
                    AdamState state, AdamStep step, bool avx2) {
  // Subnormal numbers are very slow. Adding this rounds them away.
  constexpr float kTiny = 1e-16F;
  run_kernel(avx2, [=](auto vectors) {
    using V = decltype(vectors);
    using Floats = FloatsOf<V>;
    Floats rate;
    Floats kept;
    Floats averaged;
    V::repeat(rate, step.rate);
    V::repeat(kept, step.kept);
    V::repeat(averaged, step.averaged);
    for (size_t i = 0; i < parameters.size(); i += V::kInts) {
      Floats slope;
      Floats mean;
      Floats square;
      Floats value;
      Floats average;
      load(slope, gradient + i);
      load(mean, state.mean + i);
      load(square, state.square + i);
      load(value, &parameters[i]);
      load(average, state.average + i);
      mean += (1 - AdamStep::kMeanDecay) * (slope - mean);
      square += (1 - AdamStep::kSquareDecay) * (slope * slope + kTiny - square);
      store(state.mean + i, mean + kTiny - kTiny);
      store(state.square + i, square);
      square += kTiny;
      V::take_root(square);
      value = kept * value - rate * mean / square + kTiny - kTiny;
      store(&parameters[i], value);
      store(state.average + i,
            average + averaged * (value - average) + kTiny - kTiny);
    }
  });
}

}  // namespace copse
