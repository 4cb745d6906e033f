#include "base/sort.h"

#include <algorithm>
#include <array>
#include <utility>

namespace copse {
namespace {

constexpr size_t kFewKeys = 48;

// This insertion sort has no branch that depends on the keys.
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

// Bisects by selection, which takes linear time where sorting would not.
double weighted_quantile(std::vector<WeightedValue>& values, double share) {
  const auto by_value = [](const WeightedValue& a, const WeightedValue& b) {
    return a.value < b.value;
  };
  const auto weight_of = [](const WeightedValue* first,
                            const WeightedValue* last) {
    double weight = 0;
    for (; first != last; ++first) weight += first->weight;
    return weight;
  };
  WeightedValue* first = values.data();
  WeightedValue* const end = first + values.size();
  const double total = weight_of(first, end);
  const double rounding = total * 1e-11;
  double wanted = share * total;
  for (WeightedValue* last = end; last - first > 1;) {
    WeightedValue* middle = first + (last - first) / 2;
    std::nth_element(first, middle, last, by_value);
    const double below = weight_of(first, middle);
    if (below >= wanted - rounding) {
      last = middle;
    } else {
      wanted -= below;
      first = middle;
    }
  }
  if (first->weight > wanted + rounding || first + 1 == end) {
    return first->value;
  }
  return first->value / 2 +
         std::min_element(first + 1, end, by_value)->value / 2;
}

}  // namespace copse
