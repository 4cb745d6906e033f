#ifndef COPSE_GROW_CART_GROWER_H_
#define COPSE_GROW_CART_GROWER_H_

#include <optional>
#include <vector>

#include "base/context.h"
#include "base/random.h"
#include "base/span.h"
#include "grow/bag.h"
#include "grow/class_criteria.h"
#include "grow/growing_tree.h"
#include "grow/log_rank.h"
#include "grow/settings.h"
#include "grow/splitter.h"
#include "grow/summed_variance.h"
#include "grow/variance.h"
#include "tree/tree.h"

namespace copse {

// Grows CART trees one after another on one thread, reusing its scratch space.
class CartGrower {
 public:
  CartGrower(const CodeReader& reader, const Response& response,
             const CartSettings& settings, Context& context);

  // Grows a tree on each row and column taken as often as the counts say. Some
  // row's count must be positive.
  Tree grow(View<uint32_t> row_counts, View<uint32_t> column_counts,
            Random& random);

  // The rows in each leaf of the last tree.
  View<DrawnRows> leaves() const { return leaves_; }

 private:
  enum class Impurity : uint8_t {
    kVariance,
    kSummedVariance,
    kTwoClassGini,
    kGini,
    kEntropy,
    kLogRank
  };

  // A leaf whose best split is known.
  struct Candidate {
    double gain;
    uint32_t node;

    bool operator<(const Candidate& other) const {
      return gain != other.gain ? gain < other.gain : node > other.node;
    }
  };

  static Impurity choose_impurity(const Response& response,
                                  Criterion criterion);
  void add_node(uint32_t from, uint32_t to, uint32_t depth, Random& random);
  template <class Use>
  void with_criterion(const DrawnRows& rows, Use use);
  template <class Use>
  void with_log_rank(const DrawnRows& rows, Use use);
  uint32_t take_candidate();
  void write_leaf(const DrawnRows& rows, Random& random);

  const Response& response_;
  const CartSettings& settings_;
  Impurity impurity_;
  Bag bag_;
  Splitter splitter_;
  Variance variance_;
  Gini gini_;
  std::optional<Entropy> entropy_;
  std::optional<SummedVariance> summed_;
  std::optional<LifeTable> life_table_;
  LogRank log_rank_;
  GrowingTree growing_;
  // A heap when the leaves are limited, and otherwise a stack, which keeps a
  // subtree's rows in the cache.
  std::vector<Candidate> candidates_;
  Tree tree_;
  std::vector<DrawnRows> leaves_;
};

}  // namespace copse

#endif  // COPSE_GROW_CART_GROWER_H_
