#include "linear/neighbors.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "linear/eigen.h"

// A single-precision matrix product gives a lower bound on the distance of
// every pair. Only the few pairs that it cannot rule out are measured exactly.

namespace copse {
namespace {

constexpr size_t kQueryBlock = 96;
constexpr Index kTrainingBlock = 512;
constexpr Index kFilteredAtOnce = 32;
// Keeps products of coordinates, summed, within the range of a float.
constexpr double kLargestCoordinate = 1e15;

// The k nearest rows so far, as a heap of (squared distance, row).
class Nearest {
 public:
  using Neighbor = std::pair<double, size_t>;

  explicit Nearest(size_t k) : k_(k) {}

  // The squared distance that a later row has to beat.
  double squared_radius() const {
    return heap_.size() < k_ ? std::numeric_limits<double>::infinity()
                             : heap_.front().first;
  }

  void offer(double squared_distance, size_t row) {
    if (heap_.size() == k_) {
      if (!(squared_distance < squared_radius())) return;
      std::pop_heap(heap_.begin(), heap_.end());
      heap_.pop_back();
    }
    heap_.emplace_back(squared_distance, row);
    std::push_heap(heap_.begin(), heap_.end());
  }

  View<Neighbor> sorted() {
    std::sort_heap(heap_.begin(), heap_.end());
    return heap_;
  }

 private:
  size_t k_;
  std::vector<Neighbor> heap_;
};

// Some rows of a table, exactly and in single precision.
class Points {
 public:
  Points(const MetricSpace& space, size_t count)
      : space_(space),
        exact_(count * space.dimensions()),
        approximate_(space.numbers() + 1, count),
        norms_(count) {}

  // Fills the points from `first` on with rows [from, to). A training point x
  // becomes (x, |x|^2) and a query q becomes (-2q, 1), so that their product is
  // the squared distance less |q|^2.
  void read(const Table& table, size_t from, size_t to, size_t first,
            bool as_query) {
    const size_t numbers = space_.numbers();
    // Shrinking the norms by the worst rounding error makes that a lower bound.
    const double shrink = 1 - 2.0 * static_cast<double>(numbers + 8) *
                                  std::numeric_limits<float>::epsilon();
    space_.read(table, from, to, exact_.data() + first * space_.dimensions());
    for (size_t p = first; p < first + to - from; ++p) {
      float* approximate = approximate_.col(static_cast<Index>(p)).data();
      double norm = 0;
      for (size_t i = 0; i < numbers; ++i) {
        // Clamping brings no two points further apart.
        const double x = std::clamp(space_.centred(exact(p), i),
                                    -kLargestCoordinate, kLargestCoordinate);
        approximate[i] = static_cast<float>(as_query ? -2 * x : x);
        norm += x * x;
      }
      norms_[p] = norm * shrink - 1e-30;
      approximate[numbers] = as_query ? 1 : static_cast<float>(norms_[p]);
    }
  }

  const double* exact(size_t p) const {
    return exact_.data() + p * space_.dimensions();
  }
  const Eigen::MatrixXf& approximate() const { return approximate_; }
  double norm(size_t p) const { return norms_[p]; }

 private:
  const MetricSpace& space_;
  std::vector<double> exact_;
  Eigen::MatrixXf approximate_;
  std::vector<double> norms_;
};

std::vector<Nearest> search(const MetricSpace& space, const Points& training,
                            const Points& queries, size_t k, Context& context) {
  const Index rows = training.approximate().cols();
  std::vector<Nearest> nearest(queries.approximate().cols(), Nearest(k));
  Eigen::MatrixXf bounds;
  for (Index first = 0; first < rows; first += kTrainingBlock) {
    context.check();
    const Index count = std::min(kTrainingBlock, rows - first);
    bounds.noalias() =
        training.approximate().middleCols(first, count).transpose() *
        queries.approximate();
    for (size_t q = 0; q < nearest.size(); ++q) {
      const float* bound = bounds.col(static_cast<Index>(q)).data();
      double limit = nearest[q].squared_radius() - queries.norm(q);
      for (Index from = 0; from < count; from += kFilteredAtOnce) {
        using Batch = Eigen::Map<const Eigen::Array<float, kFilteredAtOnce, 1>>;
        const Index to = std::min(from + kFilteredAtOnce, count);
        if (to - from == kFilteredAtOnce &&
            Batch(bound + from).minCoeff() > limit) {
          continue;
        }
        for (Index i = from; i < to; ++i) {
          if (bound[i] > limit) continue;
          const auto row = static_cast<size_t>(first + i);
          nearest[q].offer(
              space.squared_distance(queries.exact(q), training.exact(row)),
              row);
          limit = nearest[q].squared_radius() - queries.norm(q);
        }
      }
    }
  }
  return nearest;
}

// Writes one query's scores, which lie `stride` apart.
void vote(View<Nearest::Neighbor> neighbors, const Response& response,
          bool by_distance, double* scores, size_t stride) {
  const size_t outputs = response.outputs();
  for (size_t k = 0; k < outputs; ++k) scores[k * stride] = 0;
  const double least = neighbors[0].first;
  double total = 0;
  for (const auto& [squared_distance, row] : neighbors) {
    double weight = response.weight(row);
    // Relative to the nearest, so that exact matches share all the weight.
    if (by_distance && squared_distance > least) {
      weight *= std::sqrt(least / squared_distance);
    }
    total += weight;
    response.add_target(row, weight, scores, stride);
  }
  for (size_t k = 0; k < outputs; ++k) scores[k * stride] /= total;
}

}  // namespace

void average_neighbors(const MetricSpace& space, const Table& training,
                       const Response& response, const Table& queries,
                       NeighborSettings settings, Span<double> scores,
                       Context& context) {
  Points training_points(space, training.rows);
  context.for_blocks(training.rows, kTrainingBlock,
                     [&](size_t from, size_t to) {
                       training_points.read(training, from, to, from, false);
                     });
  context.for_blocks(queries.rows, kQueryBlock, [&](size_t from, size_t to) {
    Points query_points(space, to - from);
    query_points.read(queries, from, to, 0, true);
    std::vector<Nearest> nearest =
        search(space, training_points, query_points, settings.k, context);
    for (size_t row = from; row < to; ++row) {
      vote(nearest[row - from].sorted(), response, settings.by_distance,
           &scores[row], queries.rows);
    }
  });
}

}  // namespace copse
