#include "boost/split_finder.h"

#include <algorithm>

#include "base/random.h"

namespace copse {
namespace {

constexpr double kGainRounding = 1e-7;
// This is relative to a node's own score, whose hessians were rounded up.
constexpr double kScoreRounding = 1e-10;
// The levels of a large factor are ordered as if each had so many more rows.
constexpr double kSmoothingRows = 20;

}  // namespace

bool SplitInfo::beats(const SplitInfo& other) const {
  if (!found() || !other.found()) return found();
  return gain > other.gain * (column < other.column ? 1 - kGainRounding
                                                    : 1 + kGainRounding);
}

void SplitFinder::start_node(const BoostedTreeSettings& settings,
                             const FixedPoint& units, double chance_gain,
                             GradientSum total, uint64_t seed, bool avx2) {
  chance_gain_ = chance_gain;
  node_seed_ = seed;
  settings_ = &settings;
  units_ = units;
  total_ = total;
  avx2_ = avx2;
  l1_ = settings.l1 * units.per_gradient();
  l2_ = std::min(settings.l2 * units.per_hessian(), 1e100);
  const double gradient = shrunk_gradient(total);
  unsplit_score_ = gradient * gradient / (units.hessian(total) + l2_);
  const double gain_per_score =
      units.per_hessian() / units.per_gradient() / units.per_gradient() / 2;
  min_gain_ = settings.min_gain > 0 ? settings.min_gain / gain_per_score : 0;

  filter_.row_mask = static_cast<int32_t>(units.row_mask());
  filter_.min_rows = static_cast<int32_t>(settings.min_leaf);
  filter_.max_rows = static_cast<int32_t>(units.rows(total)) - filter_.min_rows;
  // Capping the penalty or the score to beat only lets more cuts pass.
  filter_.l2 =
      static_cast<float>(std::min(l2_ * units.hessian_step() * 0x1p-32, 1e12));
}

double SplitFinder::shrunk_gradient(GradientSum sums) const {
  const double gradient = FixedPoint::gradient(sums);
  return l1_ == 0 ? gradient : gradient - std::clamp(gradient, -l1_, l1_);
}

void SplitFinder::search(const BinnedColumn& column, uint32_t number,
                         View<GradientSum> running, View<uint32_t> codes,
                         SplitInfo& best) {
  // A node with only missing values has no split.
  if (running.size() < 2) return;
  codes_ = codes;
  if (settings_->random_cuts) column_seed_ = Random(node_seed_, number).next();
  const double level_penalty =
      column.is_factor() ? list_levels(column, running) : 0;
  score_to_beat_ =
      unsplit_score_ * (1 + kScoreRounding) +
      std::max(min_gain_,
               std::max(best.gain, 0.0) * (1 + kGainRounding) + level_penalty);
  cut_.last = kUnlimited;
  if (column.is_factor()) {
    if (most_score_ * (1 + kGainRounding) < score_to_beat_) return;
    running = order_levels();
    try_cuts(running, {}, 0);
  } else {
    const int direction =
        settings_->monotone.empty() ? 0 : settings_->monotone[number];
    running = running.slice(0, running.size() - 1);
    try_cuts(running, {}, direction);
    const GradientSum missing = total_ - running.back();
    if (!missing.empty()) try_cuts(running, missing, direction);
  }
  if (cut_.last == kUnlimited) return;

  best.gain = cut_.score - unsplit_score_ - level_penalty;
  best.column = number;
  best.left = running[cut_.last] + cut_.extra;
  if (column.is_factor()) {
    describe_levels(column, running.size(), best);
  } else {
    describe_threshold(running, best);
  }
}

// Lists the levels that have rows, and returns the penalty on so many. The best
// set of them is a prefix in order of their Newton steps. A random cut takes
// them in random order.
double SplitFinder::list_levels(const BinnedColumn& column,
                                View<GradientSum> running) {
  if (keys_.size() < running.size()) {
    keys_.resize(running.size());
    level_sums_.resize(running.size());
    ordered_.resize(running.size() + kPadding);
  }
  size_t count = 0;
  GradientSum before;
  for (uint32_t position = 0; position < running.size(); ++position) {
    const GradientSum sums = running[position] - before;
    before = running[position];
    level_sums_[position] = sums;
    keys_[count] = position;
    count += sums.empty() ? 0 : 1;
  }
  level_count_ = count;
  // Among hundreds of levels, the rare ones would otherwise lead by chance.
  const bool is_large = !column.fits_bytes();
  const double smoothing = is_large
                               ? kSmoothingRows * units_.hessian(total_) /
                                     static_cast<double>(units_.rows(total_))
                               : 0;
  double most_score = 0;
  for (uint64_t& key : Span<uint64_t>(keys_.data(), count)) {
    const GradientSum sums = level_sums_[key];
    const double gradient = FixedPoint::gradient(sums);
    const double hessian = units_.hessian(sums);
    most_score += gradient * gradient / hessian;
    const double step = settings_->random_cuts
                            ? Random(column_seed_, code_at(key)).uniform()
                            : gradient / (hessian + l2_ + smoothing);
    key = pair_key(major_of(number_key(step)), minor_of(key));
  }
  most_score_ = most_score;
  return (settings_->handicap_levels || is_large) && count > 2 &&
                 !settings_->random_cuts
             ? kChanceGainPerLevel * chance_gain_ *
                   static_cast<double>(count - 2)
             : 0;
}

View<GradientSum> SplitFinder::order_levels() {
  const Span<uint64_t> keys(keys_.data(), level_count_);
  sorter_.sort(keys);
  GradientSum sum;
  for (size_t i = 0; i < keys.size(); ++i) {
    ordered_[i] = sum = sum + level_sums_[minor_of(keys[i])];
  }
  return {ordered_.data(), keys.size()};
}

// Draws how many rows go left, so that the cut depends only on their order.
void SplitFinder::try_random_cut(View<GradientSum> running, GradientSum extra,
                                 int direction) {
  const auto first_beyond = [&](size_t rows) {
    return std::partition_point(
        running.begin(), running.end(),
        [&](GradientSum left) { return units_.rows(left + extra) <= rows; });
  };
  const size_t too_few = std::max(settings_->min_leaf - 1, units_.rows(extra));
  const GradientSum* end =
      first_beyond(units_.rows(total_) - settings_->min_leaf);
  const size_t most = end == running.begin() ? 0 : units_.rows(end[-1] + extra);
  if (most <= too_few) return;
  const size_t drawn = too_few + column_seed_ % (most - too_few);
  try_cut(running, first_beyond(drawn) - running.begin(), extra, direction);
}

void SplitFinder::try_cuts(View<GradientSum> running, GradientSum extra,
                           int direction) {
  if (settings_->random_cuts) {
    try_random_cut(running, extra, direction);
    return;
  }
  filter_.total = {total_.gradient, total_.hessian_and_rows};
  filter_.extra = {extra.gradient, extra.hessian_and_rows};
  for (size_t from = 0; from < running.size();) {
    filter_.score_to_beat = static_cast<float>(
        std::min(score_to_beat_ / units_.hessian_step() * 0x1p-32, 1e30));
    PassedCuts passed =
        filter_cuts(filter_, &running[0].gradient, from, running.size(), avx2_);
    for (; passed.bits != 0; passed.bits &= passed.bits - 1) {
      const size_t last = passed.first + __builtin_ctz(passed.bits);
      if (last < running.size()) try_cut(running, last, extra, direction);
    }
    from = passed.first + CutFilter::kLanes;
  }
}

// Scores are compared by cross-multiplying, which spares a division each.
inline void SplitFinder::try_cut(View<GradientSum> running, size_t last,
                                 GradientSum extra, int direction) {
  const GradientSum left = running[last] + extra;
  const GradientSum right = total_ - left;
  const double left_gradient = shrunk_gradient(left);
  const double right_gradient = shrunk_gradient(right);
  const double left_hessian = units_.hessian(left) + l2_;
  const double right_hessian = units_.hessian(right) + l2_;
  const double left_term = left_gradient * right_hessian;
  const double right_term = right_gradient * left_hessian;
  const double numerator =
      left_gradient * left_term + right_gradient * right_term;
  if (numerator <= score_to_beat_ * left_hessian * right_hessian ||
      std::min(units_.rows(left), units_.rows(right)) < settings_->min_leaf) {
    return;
  }
  // Leaf values are minus the gradients, so a rising response needs the left
  // term above the right. Splitting off the missing values has no direction.
  if (direction * (left_term - right_term) < 0 &&
      !(running.back() - running[last]).empty()) {
    return;
  }
  cut_ = {last, extra, numerator / (left_hessian * right_hessian)};
  score_to_beat_ = cut_.score + (cut_.score - unsplit_score_) * kGainRounding;
}

// The cut falls between two neighbouring bins, midway across those that the
// node leaves empty, so that any binned row goes the way its value would.
void SplitFinder::describe_threshold(View<GradientSum> running,
                                     SplitInfo& split) const {
  split.missing = MissingSide::kNoneSeen;
  if (!(total_ - running.back()).empty()) {
    split.missing =
        cut_.extra.empty() ? MissingSide::kRight : MissingSide::kLeft;
  }
  size_t next = cut_.last + 1;
  while (next < running.size() &&
         (running[next] - running[cut_.last]).empty()) {
    ++next;
  }
  split.first_right = next == running.size()
                          ? code_at(next)
                          : (code_at(cut_.last) + code_at(next) + 1) / 2;
  split.last_left = split.first_right - 1;
}

void SplitFinder::describe_levels(const BinnedColumn& column, size_t groups,
                                  SplitInfo& split) const {
  split.missing = MissingSide::kNoneSeen;
  split.levels.clear();
  for (size_t i = 0; i < groups; ++i) {
    const uint32_t code = code_at(minor_of(keys_[i]));
    if (code != column.missing_code()) {
      split.levels.push_back(code);
    } else {
      split.missing = i <= cut_.last ? MissingSide::kLeft : MissingSide::kRight;
    }
  }
  split.left_levels = cut_.last + (split.missing == MissingSide::kLeft ? 0 : 1);
}

}  // namespace copse
