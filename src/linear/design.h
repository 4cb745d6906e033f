#ifndef COPSE_LINEAR_DESIGN_H_
#define COPSE_LINEAR_DESIGN_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "base/context.h"
#include "linear/eigen.h"
#include "linear/features.h"

namespace copse {

// Some rows of a design matrix X, as dense columns and other entries.
class DesignBlock {
 public:
  DesignBlock() = default;
  DesignBlock(const Features& features,
              const std::vector<Index>& dense_features, size_t from, size_t to);

  size_t first_row() const { return first_row_; }
  Index rows() const { return dense_.rows(); }

  Matrix times(const Matrix& coefficients) const;
  // Adds X' * by_row to `sum` or, if `squared`, the same with X's entries
  // squared.
  void add_transposed_times(const Matrix& by_row, bool squared,
                            Matrix& sum) const;
  Matrix as_dense(Index features) const;

 private:
  struct Entry {
    uint32_t row;
    uint32_t feature;
    double value;
  };

  size_t first_row_ = 0;
  const std::vector<Index>* dense_features_ = nullptr;
  Matrix dense_;
  std::vector<Entry> entries_;
};

// The features of the training rows, in blocks that threads can share out.
class Design {
 public:
  using Add = std::function<void(size_t block, Matrix& sum)>;

  Design(const Features& features, Context& context);
  Design(const Design&) = delete;
  Design& operator=(const Design&) = delete;

  Index features() const { return features_; }
  size_t block_count() const { return blocks_.size(); }
  const DesignBlock& operator[](size_t block) const { return blocks_[block]; }

  // What `add` adds over all blocks, in an order that threads do not change.
  Matrix sum(Index columns, const Add& add) const;

 private:
  Context& context_;
  Index features_;
  std::vector<Index> dense_features_;
  std::vector<DesignBlock> blocks_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_DESIGN_H_
