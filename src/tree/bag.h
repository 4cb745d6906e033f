#ifndef COPSE_TREE_BAG_H_
#define COPSE_TREE_BAG_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/span.h"

namespace copse {

// What a tree learns to predict.
struct Response {
  // Numbers, or class numbers from 0.
  View<double> values;
  // Positive, or empty if all rows weigh the same.
  View<double> weights;
  // Zero in regression.
  size_t classes = 0;
};

// The distinct rows of one node, ascending, with what is known of each.
struct NodeRows {
  View<uint32_t> rows;
  View<uint32_t> counts;
  View<double> responses;
  View<double> case_weights;

  size_t size() const { return rows.size(); }
  double weight(size_t i) const {
    return case_weights.empty() ? counts[i] : counts[i] * case_weights[rows[i]];
  }
};

// The rows that one tree drew. Every node is a stretch of them.
class Bag {
 public:
  void fill(const Response& response, View<uint32_t> counts) {
    case_weights_ = response.weights;
    size_t drawn = 0;
    for (const uint32_t count : counts) drawn += count > 0 ? 1 : 0;
    // A spare place lets the loops write first and decide afterwards.
    held_.resize(drawn + 1);
    spare_.resize(drawn + 1);
    size_ = 0;
    for (uint32_t row = 0; row < counts.size(); ++row) {
      held_.set(size_, row, counts[row], response.values[row]);
      size_ += counts[row] > 0 ? 1 : 0;
    }
  }

  size_t size() const { return size_; }

  NodeRows node(size_t from, size_t to) const {
    return {View<uint32_t>(held_.rows).slice(from, to),
            View<uint32_t>(held_.counts).slice(from, to),
            View<double>(held_.responses).slice(from, to), case_weights_};
  }

  // Moves the rows of a node for which goes_left(place in the node) holds to
  // its front, keeping their order, and returns where the others start.
  template <class GoesLeft>
  size_t partition(size_t from, size_t to, GoesLeft goes_left) {
    size_t left_end = from;
    size_t right_count = 0;
    for (size_t i = from; i < to; ++i) {
      // Writing to both sides is cheaper than a mispredicted branch.
      const uint32_t row = held_.rows[i];
      const uint32_t count = held_.counts[i];
      const double response = held_.responses[i];
      const auto left = static_cast<size_t>(goes_left(i - from));
      held_.set(left_end, row, count, response);
      spare_.set(right_count, row, count, response);
      left_end += left;
      right_count += 1 - left;
    }
    for (size_t i = 0; i < right_count; ++i) {
      held_.set(left_end + i, spare_.rows[i], spare_.counts[i],
                spare_.responses[i]);
    }
    return left_end;
  }

 private:
  struct Arrays {
    std::vector<uint32_t> rows;
    std::vector<uint32_t> counts;
    std::vector<double> responses;

    void resize(size_t size) {
      rows.resize(size);
      counts.resize(size);
      responses.resize(size);
    }
    void set(size_t i, uint32_t row, uint32_t count, double response) {
      rows[i] = row;
      counts[i] = count;
      responses[i] = response;
    }
  };

  Arrays held_;
  Arrays spare_;
  size_t size_ = 0;
  View<double> case_weights_;
};

}  // namespace copse

#endif  // COPSE_TREE_BAG_H_
