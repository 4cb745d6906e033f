#include "kernels/row_bits.h"

#include "base/damage.h"
#include "kernels/vectors.h"

namespace copse {
namespace {

// A RowBits, or 32 of a BatchBytes, in registers.
template <class V>
struct Lanes {
  using Bytes = typename V::Bytes;
  using Words = typename V::template Of<uint64_t>;
  static constexpr size_t kParts = sizeof(RowBits) / V::kWidth;

  // Calls visit(a vector of these, its offset in memory).
  template <class Visit>
  void each(Visit visit) {
#pragma GCC unroll 2
    for (size_t i = 0; i < kParts; ++i) visit(parts[i], i * V::kWidth);
  }
  // Calls visit(a vector of these, the same vector of those at `bytes`).
  template <class Visit>
  void with(const uint8_t* bytes, Visit visit) {
    each([&](Bytes& own, size_t offset) {
      Bytes other;
      load(other, bytes + offset);
      visit(own, other);
    });
  }
  void read(const RowBits& set) {
    with(set.data(), [](Bytes& own, const Bytes& other) { own = other; });
  }
  void unite(const RowBits& set) {
    with(set.data(), [](Bytes& own, const Bytes& other) { own |= other; });
  }
  void write(uint8_t* bytes) {
    each([&](Bytes& own, size_t offset) { store(bytes + offset, own); });
  }

  Bytes parts[kParts] = {};  // NOLINT(modernize-avoid-c-arrays)
};

// Makes all ones of the bytes that have a bit in the set, and zeros of others.
template <class V, class Bytes = typename V::Bytes>
void find_in_set(Bytes& bytes, const uint8_t* set) {
  static constexpr std::array<uint8_t, 16> kBits{1, 2, 4, 8, 16, 32, 64, 128};
  using Pairs = typename V::template Of<uint16_t>;
  using Signed = typename V::template Of<int8_t>;
  Bytes low = reinterpret_cast<Bytes>(reinterpret_cast<Pairs>(bytes) >> 3) & 15;
  Bytes high = low;
  Bytes bit = bytes & 7;
  V::look_up(low, set);
  V::look_up(high, set + 16);
  V::look_up(bit, kBits.data());
  const Bytes part = reinterpret_cast<Signed>(bytes) < 0 ? high : low;
  bytes = reinterpret_cast<Bytes>((part & bit) == bit);
}

// Gathers a bit for each byte, of which `test` makes all ones or zeros.
template <class V, class Test>
void gather_bits(const BatchBytes& column, RowBits& passed, Test test) {
  using Bytes = typename V::Bytes;
  Lanes<V> bits;
#pragma GCC unroll 8
  for (size_t i = 1; i <= 8; ++i) {
    bits.with(&column[(8 - i) * sizeof(RowBits)], [&](Bytes& own, Bytes& next) {
      test(next);
      own = own + own - next;
    });
  }
  bits.write(passed.data());
}

// In every byte, exchanges bit i of set j with bit j of set i.
template <class V>
void transpose_bits(std::array<Lanes<V>, 8>& sets) {
  using Bytes = typename V::Bytes;
  using Words = typename Lanes<V>::Words;
  const auto exchange = [&](size_t step, uint8_t mask) {
#pragma GCC unroll 8
    for (size_t j = 0; j < 8; ++j) {
      if ((j & step) != 0) continue;
      sets[j].each([&](Bytes& low, size_t offset) {
        Bytes& high = sets[j + step].parts[offset / V::kWidth];
        const Bytes moved =
            (reinterpret_cast<Bytes>(reinterpret_cast<Words>(low) >> step) ^
             high) &
            mask;
        high ^= moved;
        low ^= reinterpret_cast<Bytes>(reinterpret_cast<Words>(moved) << step);
      });
    }
  };
  exchange(1, 0x55);
  exchange(2, 0x33);
  exchange(4, 0x0F);
}

template <class V>
void find_leaves(View<BitSplit> splits, const RowBits* sets,
                 BatchBytes& leaves) {
  using Bytes = typename V::Bytes;
  const size_t count = splits.size() + 1;
  // For each leaf, the rows that end in it or in a later one.
  std::array<RowBits, kMaxBatchLeaves + 1> from;
  from[0].fill(0xFF);
  from[count].fill(0);
  for (const BitSplit split : splits) {
    Lanes<V> rows;
    rows.read(from[split.first_leaf]);
    rows.with(sets[split.left_set].data(),
              [](Bytes& own, const Bytes& left) { own &= ~left; });
    rows.unite(from[split.last_leaf + 1]);
    rows.write(from[split.first_right_leaf].data());
  }

  // Counting up to a leaf's number, bit b changes at every multiple of 2^b.
  std::array<Lanes<V>, 8> bits;
  Lanes<V> changes;
#pragma GCC unroll 8
  for (size_t i = 1; i <= 8; ++i) {
    const size_t step = kMaxBatchLeaves >> i;
    for (size_t leaf = step; leaf < count; leaf += 2 * step) {
      changes.with(from[leaf].data(),
                   [](Bytes& own, const Bytes& other) { own ^= other; });
    }
    bits[8 - i] = changes;
  }
  transpose_bits(bits);
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) bits[i].write(&leaves[i * sizeof(RowBits)]);
}

}  // namespace

void accumulate_rows(Span<RowBits> sets, bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    Lanes<decltype(vectors)> rows;
    for (RowBits& set : sets) {
      rows.unite(set);
      rows.write(set.data());
    }
  });
}

void unite_rows(const RowUnions& plan, const RowBits* sets, RowBits* results,
                bool avx2) {
  const View<RowUnions::Union> unions = plan.unions;
  run_kernel(avx2, [=, terms = plan.terms.data()](auto vectors) {
    using V = decltype(vectors);
    size_t term = 0;
    for (size_t i = 0; i < unions.size(); ++i) {
      Lanes<V> rows;
      while (term < unions[i].end) {
#pragma GCC unroll 4
        for (size_t k = 0; k < RowUnions::kStep; ++k) {
          rows.unite(sets[terms[term++]]);
        }
      }
      typename V::Bytes flip;
      V::repeat(flip, static_cast<uint8_t>(unions[i].complemented ? 0xFF : 0));
      rows.each([&](auto& own, size_t /*offset*/) { own ^= flip; });
      rows.write(results[i].data());
    }
  });
}

void test_bytes(View<ByteTest> tests, const BatchBytes* columns,
                RowBits* passed, bool avx2) {
  run_kernel(avx2, [=](auto vectors) {
    using V = decltype(vectors);
    using Bytes = typename V::Bytes;
    for (size_t i = 0; i < tests.size(); ++i) {
      const ByteTest& test = tests[i];
      if (test.by_set) {
        gather_bits<V>(columns[test.column], passed[i], [&](Bytes& bytes) {
          find_in_set<V>(bytes, test.set.data());
        });
        continue;
      }
      Bytes last;
      V::repeat(last, test.last);
      gather_bits<V>(columns[test.column], passed[i], [&](Bytes& bytes) {
        bytes = reinterpret_cast<Bytes>(bytes <= last);
      });
    }
  });
}

std::vector<BitSplit> bit_splits(View<int32_t> links) {
  std::vector<BitSplit> splits(links.size() / 3);
  const auto below = [&](int32_t link) {
    const auto leaf = static_cast<uint8_t>(~link);
    return link < 0 ? BitSplit{0, leaf, leaf, leaf} : splits[link];
  };
  for (size_t split = splits.size(); split-- > 0;) {
    const BitSplit left = below(links[3 * split + 1]);
    const BitSplit right = below(links[3 * split + 2]);
    require_intact(left.last_leaf + 1 == right.first_leaf,
                   "its links are out of order");
    splits[split] = {static_cast<uint32_t>(split), left.first_leaf,
                     right.first_leaf, right.last_leaf};
  }
  require_intact(splits.empty() || (splits[0].first_leaf == 0 &&
                                    splits[0].last_leaf == splits.size()),
                 "its links are out of order");
  return splits;
}

void find_leaves_of_batch(View<BitSplit> splits, const RowBits* sets,
                          BatchBytes& leaves, bool avx2) {
  run_kernel(avx2, [=, &leaves](auto vectors) {
    find_leaves<decltype(vectors)>(splits, sets, leaves);
  });
}

}  // namespace copse
