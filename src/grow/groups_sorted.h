#ifndef COPSE_GROW_GROUPS_SORTED_H_
#define COPSE_GROW_GROUPS_SORTED_H_

#include <numeric>
#include <vector>

#include "base/sort.h"
#include "base/span.h"
#include "data/sampling.h"

namespace copse {

// Groups by sorting, which suits any column. A group is a run of equal codes.
class SortedRows {
 public:
  template <class Criterion>
  void fill(const Criterion& /*criterion*/, View<uint32_t> codes,
            View<DrawnRow> counted, uint32_t /*last_code*/) {
    const size_t count = codes.size();
    if (keys_.size() < count) reserve(count);
    counted_ = counted;
    for (uint32_t i = 0; i < count; ++i) keys_[i] = pair_key(codes[i], i);
    sorter_.sort({keys_.data(), count});
    size_t last = 0;
    for (uint32_t i = 1; i < count; ++i) {
      starts_[last + 1] = i;
      last += major_of(keys_[i]) != major_of(keys_[i - 1]) ? 1 : 0;
    }
    size_ = last + 1;
    starts_[size_] = static_cast<uint32_t>(count);
  }

  View<uint32_t> ids() const { return {ids_.data(), size_}; }
  uint32_t code(uint32_t id) const { return major_of(keys_[starts_[id]]); }

  size_t rows(uint32_t id) const {
    size_t rows = 0;
    for (const uint64_t key : run(id)) rows += counted_[minor_of(key)].count;
    return rows;
  }

  template <class Criterion>
  void add_to(Criterion& criterion, double* sum, uint32_t id) const {
    for (const uint64_t key : run(id)) criterion.add_row(sum, minor_of(key));
  }

  template <class Criterion>
  void release(const Criterion& /*criterion*/) {}

 private:
  View<uint64_t> run(uint32_t id) const {
    return View<uint64_t>(keys_).slice(starts_[id], starts_[id + 1]);
  }

  void reserve(size_t count) {
    keys_.resize(count);
    starts_.resize(count + 1);
    ids_.resize(count);
    std::iota(ids_.begin(), ids_.end(), 0);
  }

  KeySorter sorter_;
  std::vector<uint64_t> keys_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> ids_;
  View<DrawnRow> counted_;
  size_t size_ = 0;
};

}  // namespace copse

#endif  // COPSE_GROW_GROUPS_SORTED_H_
