#ifndef COPSE_GROW_CLASS_COUNTS_H_
#define COPSE_GROW_CLASS_COUNTS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/span.h"
#include "grow/bag.h"
#include "grow/criterion.h"

namespace copse {

// The weight of each class in one node: the statistics that the class criteria
// share. Only the classes present get a slot, and deep nodes have few.
class ClassCounts {
 public:
  explicit ClassCounts(size_t classes)
      : slot_of_class_(classes, kAbsent),
        classes_(classes),
        totals_(classes),
        sum_(classes) {}

  // Tallies a node. The summary's loss is left to the criterion.
  NodeSummary count(const NodeRows& node) {
    if (terms_.size() < node.size()) terms_.resize(node.size());
    Term* term = terms_.data();
    uint32_t* slot_of_class = slot_of_class_.data();
    double* totals = totals_.data();
    NodeSummary summary;
    uint32_t present = 0;
    for (const DrawnRow& drawn : node.rows) {
      const auto label = static_cast<uint32_t>(drawn.response);
      if (slot_of_class[label] == kAbsent) {
        classes_[present] = label;
        totals[present] = 0;
        slot_of_class[label] = present++;
      }
      *term = {node.weight(drawn), slot_of_class[label]};
      totals[term->slot] += term->weight;
      ++term;
      summary.rows += drawn.count;
    }
    width_ = present;
    for (uint32_t slot = 0; slot < present; ++slot) {
      slot_of_class[classes_[slot]] = kAbsent;
      summary.weight += totals_[slot];
    }
    return summary;
  }

  // The classes present and their weights, slot by slot.
  View<uint32_t> classes() const { return {classes_.data(), width_}; }
  View<double> totals() const { return {totals_.data(), width_}; }

  size_t width() const { return width_; }

  Span<double> new_sum() {
    std::fill_n(sum_.begin(), width(), 0);
    return {sum_.data(), width()};
  }

  void add_row(double* sum, size_t i) const {
    sum[terms_[i].slot] += terms_[i].weight;
  }

  // Never quite 0, lest rounding leave some rows with no weight at all.
  double rest(size_t k, double part) const {
    return std::max(totals_[k] - part, totals_[k] * 1e-30);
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

  // All absent between tallies.
  std::vector<uint32_t> slot_of_class_;
  size_t width_ = 0;
  std::vector<uint32_t> classes_;
  std::vector<double> totals_;
  std::vector<Term> terms_;
  std::vector<double> sum_;
};

}  // namespace copse

#endif  // COPSE_GROW_CLASS_COUNTS_H_
