#include "tree/gain_search.h"

#include <algorithm>
#include <cmath>

namespace copse {
namespace {

constexpr double kGainRounding = 1e-7;
// Of a node's own score. The hessians were rounded up, each by one unit.
constexpr double kScoreRounding = 1e-10;

}  // namespace

bool GainSplit::beats(const GainSplit& other) const {
  if (!found() || !other.found()) return found();
  return gain > other.gain * (column < other.column ? 1 - kGainRounding
                                                    : 1 + kGainRounding);
}

void GainSearch::start_node(const BoostedTreeSettings& settings,
                            const FixedPoint& units, Sums total) {
  settings_ = &settings;
  units_ = units;
  total_ = total;
  l1_ = settings.l1 * units.per_gradient();
  l2_ = std::min(settings.l2 * units.per_hessian(), 1e100);
  const double gradient = shrunk_gradient(total);
  unsplit_score_ = gradient * gradient / (units.hessian(total) + l2_);
  gain_per_score_ =
      units.per_hessian() / units.per_gradient() / units.per_gradient() / 2;
}

double GainSearch::shrunk_gradient(Sums sums) const {
  const double gradient = FixedPoint::gradient(sums);
  return gradient - std::clamp(gradient, -l1_, l1_);
}

void GainSearch::search(const BinnedColumn& column, uint32_t number,
                        View<Sums> cells, GainSplit& best) {
  if (codes_.size() < cells.size()) {
    codes_.resize(cells.size());
    running_.resize(cells.size());
    keys_.resize(cells.size());
  }
  const double least =
      settings_->min_gain > 0 ? settings_->min_gain / gain_per_score_ : 0;
  bar_ = unsplit_score_ * (1 + kScoreRounding) +
         std::max(least, best.gain * (1 + kGainRounding));
  cut_.count = kUnlimited;

  const Sums missing = cells.back();
  size_t groups = 0;
  if (column.is_factor()) {
    groups = list_by_step(cells);
    try_cuts(1, groups, {}, 0);
  } else {
    const int direction =
        settings_->monotone.empty() ? 0 : settings_->monotone[number];
    groups = list_in_order(cells.slice(0, cells.size() - 1));
    try_cuts(1, groups, {}, direction);
    if (!missing.empty() && groups > 0) {
      try_cuts(groups, groups + 1, {}, 0);
      try_cuts(1, groups, missing, direction);
    }
  }
  if (cut_.count == kUnlimited) return;

  best.gain = cut_.score - unsplit_score_;
  best.column = number;
  best.left = running_[cut_.count - 1] + cut_.extra;
  if (column.is_factor()) {
    describe_levels(column, groups, best);
  } else {
    describe_threshold(column, groups, !missing.empty(), best);
  }
}

size_t GainSearch::list_in_order(View<Sums> cells) {
  uint32_t* codes = codes_.data();
  Sums* running = running_.data();
  const auto count = static_cast<uint32_t>(cells.size());
  Sums sum;
  size_t groups = 0;
#pragma GCC unroll 2
  for (uint32_t code = 0; code < count; ++code) {
    const Sums cell = cells[code];
    sum = sum + cell;
    codes[groups] = code;
    running[groups] = sum;
    groups += cell.empty() ? 0 : 1;
  }
  return groups;
}

// The best set of levels is a prefix of them in order of their Newton steps.
size_t GainSearch::list_by_step(View<Sums> cells) {
  const size_t groups = list_in_order(cells);
  for (size_t i = 0; i < groups; ++i) {
    const Sums cell = cells[codes_[i]];
    const double step =
        FixedPoint::gradient(cell) / (units_.hessian(cell) + l2_);
    keys_[i] = pair_key(major_of(number_key(step)), codes_[i]);
  }
  sorter_.sort({keys_.data(), groups});
  Sums sum;
  for (size_t i = 0; i < groups; ++i) {
    codes_[i] = minor_of(keys_[i]);
    running_[i] = sum = sum + cells[codes_[i]];
  }
  return groups;
}

// Tries sending the first k groups left, for each k in [from, to).
void GainSearch::try_cuts(size_t from, size_t to, Sums extra, int direction) {
  const size_t min_leaf = settings_->min_leaf;
  const auto left_rows = [&](size_t k) {
    return units_.rows(running_[k - 1] + extra);
  };
  while (from < to && left_rows(from) < min_leaf) ++from;
  while (from < to && left_rows(to - 1) + min_leaf > units_.rows(total_)) --to;
  if (direction == 0 && l1_ == 0) {
    scan<true>(from, to, extra, direction);
  } else {
    scan<false>(from, to, extra, direction);
  }
}

// Scores are compared by cross-multiplying, which spares a division each.
template <bool kPlain>
void GainSearch::scan(size_t from, size_t to, Sums extra, int direction) {
  const FixedPoint units = units_;
  const Sums total = total_;
  const Sums* running = running_.data();
  const double l2 = l2_;
  double bar = bar_;
  for (size_t k = from; k < to; ++k) {
    const Sums left = running[k - 1] + extra;
    const Sums right = total - left;
    const double left_gradient =
        kPlain ? FixedPoint::gradient(left) : shrunk_gradient(left);
    const double right_gradient =
        kPlain ? FixedPoint::gradient(right) : shrunk_gradient(right);
    const double left_hessian = units.hessian(left) + l2;
    const double right_hessian = units.hessian(right) + l2;
    const double left_term = left_gradient * right_hessian;
    const double right_term = right_gradient * left_hessian;
    const double numerator =
        left_gradient * left_term + right_gradient * right_term;
    if (numerator <= bar * left_hessian * right_hessian) continue;
    // Steps are minus the gradients, so a rising response has left above right.
    if (!kPlain && direction * (left_term - right_term) < 0) continue;
    cut_ = {k, extra, numerator / (left_hessian * right_hessian)};
    bar = cut_.score + (cut_.score - unsplit_score_) * kGainRounding;
  }
  bar_ = bar;
}

// The cut falls between two neighbouring bins, midway across those that the
// node leaves empty, so that any binned row goes the way its value would.
void GainSearch::describe_threshold(const BinnedColumn& column, size_t groups,
                                    bool has_missing, GainSplit& split) const {
  split.missing = MissingSide::kNoneSeen;
  if (has_missing) {
    split.missing =
        cut_.extra.empty() ? MissingSide::kRight : MissingSide::kLeft;
  }
  split.first_right =
      cut_.count == groups
          ? column.missing_code()
          : (codes_[cut_.count - 1] + codes_[cut_.count] + 1) / 2;
  split.last_left = split.first_right - 1;
}

void GainSearch::describe_levels(const BinnedColumn& column, size_t groups,
                                 GainSplit& split) const {
  split.missing = MissingSide::kNoneSeen;
  split.levels.clear();
  for (size_t i = 0; i < groups; ++i) {
    if (codes_[i] != column.missing_code()) {
      split.levels.push_back(codes_[i]);
    } else {
      split.missing = i < cut_.count ? MissingSide::kLeft : MissingSide::kRight;
    }
  }
  split.left_levels =
      cut_.count - (split.missing == MissingSide::kLeft ? 1 : 0);
}

}  // namespace copse
