#ifndef COPSE_BOOST_SPLIT_TARGETS_H_
#define COPSE_BOOST_SPLIT_TARGETS_H_

#include <vector>

#include "base/span.h"
#include "boost/magnitudes.h"
#include "boost/round.h"

namespace copse {

// The derivatives that each of a round's trees chooses its splits by. They are
// usually those of its output. A tree with a vector in each leaf has a random
// projection of all the outputs', as in SketchBoost (Iosipoi and Vakhrushev,
// 2022), so that it costs no more to grow than one for a single output.
class SplitTargets {
 public:
  explicit SplitTargets(bool vector_leaves) : projects_(vector_leaves) {}

  void start_round(const Round& round);
  // Threads may read different blocks of rows at once.
  void read_block(const Round& round, size_t from, size_t to);

  View<Derivative> derivatives(const Round& round, size_t tree) const;
  Magnitudes magnitudes(size_t tree) const;

 private:
  void project(const Round& round, size_t from, size_t to);

  bool projects_;
  size_t trees_ = 0;
  // Each output's factor in the projection.
  std::vector<double> direction_;
  // Tree by tree, or empty if the round's own serve.
  std::vector<Derivative> derivatives_;
  // Block by block, and within a block by tree.
  std::vector<Magnitudes> magnitudes_;
};

}  // namespace copse

#endif  // COPSE_BOOST_SPLIT_TARGETS_H_
