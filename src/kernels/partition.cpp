#include "kernels/partition.h"

#include "kernels/vectors.h"

namespace copse {

// Writing to both ends is cheaper than a mispredicted branch. It takes whole
// vectors for as long as those cannot overlap.
Span<uint32_t> partition_batch(View<uint32_t> rows, const uint32_t* sides,
                               Span<uint32_t> unfilled, bool avx2) {
  return run_kernel(avx2, [=](auto vectors) {
    using V = decltype(vectors);
    uint32_t* first = unfilled.data();
    size_t room = unfilled.size();
    size_t i = 0;
    for (; i + V::kInts <= rows.size() && room >= 2 * V::kInts; i += V::kInts) {
      typename V::Ints lanes;
      load(lanes, sides + i);
      const unsigned bits = V::bits_of(-lanes);
      load(lanes, &rows[i]);
      V::compress(lanes, bits);
      room -= V::kInts;
      store(first, lanes);
      store(first + room, lanes);
      first += __builtin_popcount(bits);
    }
    for (; i < rows.size(); ++i) {
      first[0] = first[--room] = rows[i];
      first += sides[i];
    }
    return Span<uint32_t>(first, room);
  });
}

}  // namespace copse
