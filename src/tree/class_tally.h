#ifndef COPSE_TREE_CLASS_TALLY_H_
#define COPSE_TREE_CLASS_TALLY_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/span.h"
#include "tree/bag.h"
#include "tree/criterion.h"

namespace copse {

// The weight of each class in one node: the statistics that the class criteria
// share. Only the classes present get a slot, and deep nodes have few.
class ClassTally {
 public:
  explicit ClassTally(size_t classes)
      : slot_of_class_(classes, kAbsent), sum_(classes) {}

  // Tallies a node. The summary's loss is left to the criterion.
  NodeSummary count(const NodeRows& node) {
    for (const uint32_t label : classes_) slot_of_class_[label] = kAbsent;
    classes_.clear();
    totals_.clear();
    if (terms_.size() < node.size()) terms_.resize(node.size());
    NodeSummary summary;
    for (size_t i = 0; i < node.size(); ++i) {
      const auto label = static_cast<uint32_t>(node.responses[i]);
      if (slot_of_class_[label] == kAbsent) {
        slot_of_class_[label] = static_cast<uint32_t>(classes_.size());
        classes_.push_back(label);
        totals_.push_back(0);
      }
      terms_[i] = {node.weight(i), slot_of_class_[label]};
      add_row(totals_.data(), i);
      summary.rows += node.counts[i];
    }
    summary.weight = weight_of(totals_.data());
    return summary;
  }

  // The classes present and their weights, slot by slot.
  View<uint32_t> classes() const { return classes_; }
  View<double> totals() const { return totals_; }

  size_t width() const { return classes_.size(); }

  Span<double> new_sum() {
    std::fill_n(sum_.begin(), width(), 0);
    return {sum_.data(), width()};
  }

  void add_row(double* sum, size_t i) const {
    sum[terms_[i].slot] += terms_[i].weight;
  }

  // Levels are ordered by their share of each class in turn.
  size_t orderings() const { return width() == 2 ? 1 : width(); }
  double rank(const double* sum, size_t ordering) const {
    return sum[ordering] / weight_of(sum);
  }

  double weight_of(const double* sum) const {
    double weight = 0;
    for (size_t k = 0; k < width(); ++k) weight += sum[k];
    return weight;
  }

 private:
  struct Term {
    double weight;
    uint32_t slot;
  };
  static constexpr uint32_t kAbsent = UINT32_MAX;

  std::vector<uint32_t> slot_of_class_;
  std::vector<uint32_t> classes_;
  std::vector<double> totals_;
  std::vector<Term> terms_;
  std::vector<double> sum_;
};

}  // namespace copse

#endif  // COPSE_TREE_CLASS_TALLY_H_
