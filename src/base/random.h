#ifndef COPSE_BASE_RANDOM_H_
#define COPSE_BASE_RANDOM_H_

#include <utility>

#include "base/span.h"

namespace copse {

// The SplitMix64 finalizer: a bijection in which every bit affects all others.
inline uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

// A SplitMix64 stream. Bounded draws are our own because the standard
// library's differ between platforms. Saved forests redraw their samples from
// these streams, so the sequence is part of the model format.
class Random {
 public:
  // Streams with different numbers are independent, whatever thread uses them.
  Random(uint64_t seed, uint64_t stream)
      : state_(mix_bits(mix_bits(seed + kStep) + stream)) {}

  uint64_t next() { return mix_bits(state_ += kStep); }

  // Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // Uniform on 0, ..., bound - 1, by Lemire's multiply and reject.
  uint32_t below(uint32_t bound) {
    for (;;) {
      const uint64_t product = (next() >> 32) * bound;
      const auto fraction = static_cast<uint32_t>(product);
      if (fraction >= bound || fraction >= (0U - bound) % bound) {
        return static_cast<uint32_t>(product >> 32);
      }
    }
  }

  // One step of a Fisher-Yates shuffle: draws from the items at and after
  // `position`, and leaves the drawn one there.
  template <class T>
  T draw_into(Span<T> items, size_t position) {
    const auto remaining = static_cast<uint32_t>(items.size() - position);
    std::swap(items[position], items[position + below(remaining)]);
    return items[position];
  }

  template <class T>
  void shuffle(Span<T> items) {
    for (size_t i = 0; i + 1 < items.size(); ++i) draw_into(items, i);
  }

 private:
  static constexpr uint64_t kStep = 0x9E3779B97F4A7C15;
  uint64_t state_;
};

// A seed for one part of a seeded piece of work. The stream is complemented
// because members draw their bags from the streams that count up from zero.
inline uint32_t derive_seed(uint64_t seed, uint64_t stream) {
  return Random(seed, ~stream).below(INT32_MAX);
}

}  // namespace copse

#endif  // COPSE_BASE_RANDOM_H_
