#ifndef COPSE_LINEAR_DESIGN_H_
#define COPSE_LINEAR_DESIGN_H_

#include <algorithm>
#include <functional>
#include <vector>

#include "base/context.h"
#include "linear/eigen.h"
#include "linear/features.h"

namespace copse {

constexpr size_t kDesignBlockRows = 2048;
constexpr size_t kPartialSums = 32;

// Some rows of a design matrix X, as dense columns and other entries.
class DesignBlock {
 public:
  DesignBlock() = default;
  DesignBlock(const Features& features,
              const std::vector<Index>& dense_features, size_t from, size_t to)
      : first_row_(from),
        dense_features_(&dense_features),
        dense_(to - from, dense_features.size()) {
    dense_.col(0).setOnes();
    Index next_dense = 1;
    for (size_t j = 0; j < features.columns(); ++j) {
      if (features.is_dense(j)) {
        double* column = dense_.col(next_dense++).data();
        features.for_each(j, from, to, [&](size_t row, size_t, double value) {
          column[row - from] = value;
        });
      } else {
        features.for_each(
            j, from, to, [&](size_t row, size_t feature, double value) {
              entries_.push_back({static_cast<uint32_t>(row - from),
                                  static_cast<uint32_t>(feature), value});
            });
      }
    }
  }

  size_t first_row() const { return first_row_; }
  Index rows() const { return dense_.rows(); }

  Matrix times(const Matrix& coefficients) const {
    Matrix of_dense(dense_.cols(), coefficients.cols());
    for (Index i = 0; i < dense_.cols(); ++i) {
      of_dense.row(i) = coefficients.row((*dense_features_)[i]);
    }
    Matrix product = dense_ * of_dense;
    for (Index k = 0; k < product.cols(); ++k) {
      for (const Entry& entry : entries_) {
        product(entry.row, k) += entry.value * coefficients(entry.feature, k);
      }
    }
    return product;
  }

  // Adds X' * by_row to `sum` or, if `squared`, the same with X's entries
  // squared.
  void add_transposed_times(const Matrix& by_row, bool squared,
                            Matrix& sum) const {
    const Matrix squares = squared ? Matrix(dense_.cwiseAbs2()) : Matrix();
    const Matrix of_dense = (squared ? squares : dense_).transpose() * by_row;
    for (Index i = 0; i < dense_.cols(); ++i) {
      sum.row((*dense_features_)[i]) += of_dense.row(i);
    }
    for (Index k = 0; k < by_row.cols(); ++k) {
      for (const Entry& entry : entries_) {
        const double value = squared ? entry.value * entry.value : entry.value;
        sum(entry.feature, k) += value * by_row(entry.row, k);
      }
    }
  }

  Matrix as_dense(Index features) const {
    Matrix all = Matrix::Zero(rows(), features);
    for (Index i = 0; i < dense_.cols(); ++i) {
      all.col((*dense_features_)[i]) = dense_.col(i);
    }
    for (const Entry& entry : entries_) {
      all(entry.row, entry.feature) = entry.value;
    }
    return all;
  }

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

  Design(const Features& features, Context& context)
      : context_(context),
        features_(static_cast<Index>(features.count())),
        dense_features_{0},
        blocks_((features.rows() + kDesignBlockRows - 1) / kDesignBlockRows) {
    for (size_t j = 0; j < features.columns(); ++j) {
      if (features.is_dense(j)) {
        dense_features_.push_back(static_cast<Index>(features.first_of(j)));
      }
    }
    context.for_blocks(features.rows(), kDesignBlockRows,
                       [&](size_t from, size_t to) {
                         blocks_[from / kDesignBlockRows] =
                             DesignBlock(features, dense_features_, from, to);
                       });
  }

  Design(const Design&) = delete;
  Design& operator=(const Design&) = delete;

  Index features() const { return features_; }
  size_t block_count() const { return blocks_.size(); }
  const DesignBlock& operator[](size_t block) const { return blocks_[block]; }

  // Sums `add` over all blocks, in an order that threads do not change.
  Matrix sum(Index columns, const Add& add) const {
    std::vector<Matrix> partial(std::min(kPartialSums, blocks_.size()));
    context_.parallel_for(partial.size(), [&](size_t part, size_t /*worker*/) {
      partial[part] = Matrix::Zero(features_, columns);
      for (size_t block = part; block < blocks_.size();
           block += partial.size()) {
        context_.check();
        add(block, partial[part]);
      }
    });
    for (size_t part = 1; part < partial.size(); ++part) {
      partial[0] += partial[part];
    }
    return partial[0];
  }

 private:
  Context& context_;
  Index features_;
  std::vector<Index> dense_features_;
  std::vector<DesignBlock> blocks_;
};

}  // namespace copse

#endif  // COPSE_LINEAR_DESIGN_H_
