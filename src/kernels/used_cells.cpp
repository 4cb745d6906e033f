#include "kernels/used_cells.h"

#include "kernels/vectors.h"

namespace copse {

// Writes a vector of indices at a time, and keeps those whose flag is set.
Span<uint32_t> UsedCells::take(size_t count, bool avx2) {
  uint32_t* const first = indices_.data();
  return run_kernel(avx2, [=, flags = data()](auto vectors) {
    using V = decltype(vectors);
    uint32_t* next = first;
    typename V::Ints start{};
    for (uint32_t block = 0; block < count; block += kBlock) {
#pragma GCC unroll 4
      for (uint32_t i = block; i < block + kBlock; i += 8) {
        uint64_t bytes = 0;
        load(bytes, flags + i);
        store(flags + i, uint64_t{0});
        // The product gathers each byte's lowest bit.
        const auto bits =
            static_cast<unsigned>(bytes * 0x0102040810204080 >> 56);
#pragma GCC unroll 2
        for (size_t part = 0; part < 8; part += V::kInts) {
          typename V::Ints places;
          V::widen(places, &kCompressOrders<8, 1>[bits][part]);
          store(next + part, places + start);
        }
        next += __builtin_popcount(bits);
        start += 8;
      }
    }
    return Span<uint32_t>(first, next - first);
  });
}

}  // namespace copse
