#include "boost/split_targets.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace copse {
namespace {

// The low streams of a round's seed belong to its trees.
constexpr uint64_t kDirectionStream = UINT64_MAX;

}  // namespace

void SplitTargets::start_round(const Round& round) {
  const size_t rows = round.training.table.rows;
  trees_ = projects_ ? 1 : round.loss.outputs();
  magnitudes_.assign((rows / round.block_rows() + 1) * trees_, {});
  derivatives_.resize(projects_ || round.least_squares ? rows * trees_ : 0);
  if (!projects_) return;

  // The factors are about normal, with mean 0 and mean square 1.
  const bool centres = round.loss.has_relative_outputs();
  Random random(centres ? round.sample.seed : round.number, kDirectionStream);
  direction_.assign(round.loss.outputs(), 0);
  const auto count = static_cast<double>(direction_.size());
  double mean = 0;
  for (double& factor : direction_) {
    for (int i = 0; i < 3; ++i) factor += random.uniform();
    mean += factor / count;
  }
  double square = 0;
  for (double& factor : direction_) {
    factor -= centres ? mean : 1.5;
    square += factor * factor / count;
  }
  for (double& factor : direction_) factor /= std::sqrt(square);
}

void SplitTargets::project(const Round& round, size_t from, size_t to) {
  const Span<Derivative> sums(&derivatives_[from], to - from);
  std::fill(sums.begin(), sums.end(), Derivative{});
  for (size_t k = 0; k < direction_.size(); ++k) {
    const Derivative* own = &round.derivatives_of(k)[from];
    const double factor = direction_[k];
    const DerivativeLanes factors{factor, factor * factor};
#pragma GCC unroll 4
    for (size_t i = 0; i < sums.size(); ++i) {
      sums[i] = Derivative::of(sums[i].lanes() + factors * own[i].lanes());
    }
  }
}

void SplitTargets::read_block(const Round& round, size_t from, size_t to) {
  const Response& response = round.training.response;
  if (projects_) project(round, from, to);
  for (size_t tree = 0; tree < trees_; ++tree) {
    for (size_t row = from; round.least_squares && row < to; ++row) {
      Derivative& own = derivatives_[tree * response.rows + row];
      own = {(projects_ ? own : round.derivatives_of(tree)[row]).gradient,
             response.weight(row)};
    }
    magnitudes_[from / round.block_rows() * trees_ + tree] =
        magnitudes_of(derivatives(round, tree).slice(from, to));
  }
}

View<Derivative> SplitTargets::derivatives(const Round& round,
                                           size_t tree) const {
  if (derivatives_.empty()) return round.derivatives_of(tree);
  const size_t rows = round.training.table.rows;
  return {&derivatives_[tree * rows], rows};
}

Magnitudes SplitTargets::magnitudes(size_t tree) const {
  Magnitudes all;
  for (size_t i = tree; i < magnitudes_.size(); i += trees_) {
    all += magnitudes_[i];
  }
  return all;
}

}  // namespace copse
