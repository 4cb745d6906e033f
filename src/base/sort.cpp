#include "base/sort.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace copse {
namespace {

constexpr size_t kFewKeys = 48;

// Quadratic, but with no branch that depends on the keys.
void sort_few(Span<uint64_t> keys) {
  for (size_t i = 1; i < keys.size(); ++i) {
    uint64_t carried = keys[i];
    const uint64_t inserted = carried;
    for (size_t j = i; j > 0; --j) {
      const uint64_t before = keys[j - 1];
      keys[j] = std::max(before, carried);
      carried = std::min(before, inserted);
    }
    keys[0] = carried;
  }
}

}  // namespace

void KeySorter::sort(Span<uint64_t> keys) {
  if (keys.size() <= kFewKeys) {
    sort_few(keys);
    return;
  }
  sort_by_high_half(keys);
  // Keys that share a high half are seldom out of order.
  for (uint64_t* next = std::is_sorted_until(keys.begin(), keys.end());
       next != keys.end(); next = std::is_sorted_until(next, keys.end())) {
    const uint32_t high = major_of(*next);
    uint64_t* first = next;
    while (first != keys.begin() && major_of(first[-1]) == high) --first;
    while (next != keys.end() && major_of(*next) == high) ++next;
    std::sort(first, next);
  }
}

// A stable radix sort that skips the bytes which all keys share.
void KeySorter::sort_by_high_half(Span<uint64_t> keys) {
  uint64_t varying = 0;
  for (const uint64_t key : keys) varying |= key ^ keys[0];
  if (buffer_.size() < keys.size()) buffer_.resize(keys.size());

  Span<uint64_t> from = keys;
  Span<uint64_t> to(buffer_.data(), keys.size());
  for (int shift = 32; shift < 64; shift += 8) {
    if ((varying >> shift & 0xFF) == 0) continue;
    std::array<uint32_t, 256> starts{};
    for (const uint64_t key : from) ++starts[key >> shift & 0xFF];
    uint32_t before = 0;
    for (uint32_t& start : starts) before += std::exchange(start, before);
    for (const uint64_t key : from) to[starts[key >> shift & 0xFF]++] = key;
    std::swap(from, to);
  }
  if (from.data() != keys.data()) {
    std::copy(from.begin(), from.end(), keys.begin());
  }
}

}  // namespace copse
