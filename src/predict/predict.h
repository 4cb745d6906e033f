#ifndef COPSE_PREDICT_PREDICT_H_
#define COPSE_PREDICT_PREDICT_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/response.h"
#include "data/row_mask.h"
#include "data/table.h"
#include "predict/leaf_reading.h"
#include "tree/tree.h"

namespace copse {

struct Ensemble {
  View<TreeView> trees;
  size_t outputs = 1;
  LeafReading reading = LeafReading::kAsIs;
  // For sums: a multiplier for each tree, or empty.
  View<double> factors = {};
  // For means: unless this is empty, a row gets the mean of the trees that mark
  // it, or NaN if none does.
  RowMask mask = {};
  // For means of survival curves: the first output is the restricted mean time,
  // and the others are the curve at ascending times. This has, for each knot,
  // the first of those that its drop lowers, or `outputs` if none.
  View<int32_t> output_of_knot = {};
};

// Where to write the means of the first `trees`, a column for each output.
struct Stage {
  size_t trees;
  Span<double> means;
};

// Fills the stages, which ascend to all the trees, in one pass.
void average_trees(const Ensemble& ensemble, const Table& table,
                   View<Stage> stages, Context& context);

// Writes the means of all the trees, and returns the mean squared error (for
// classes, the Brier score) after each, over the rows that have a mean by then.
// Of several columns it is the mean, or else the sum with `error_weights`,
// which are laid out as the response.
std::vector<double> average_trees_with_curve(
    const Ensemble& ensemble, const Table& table, const Response& response,
    View<double> error_weights, Span<double> means, Context& context);

// Adds the trees to `sums`, which has a column for each output.
void add_trees(const Ensemble& ensemble, const Table& table, Span<double> sums,
               Context& context);

// The same for one row, whose leaf in each tree is known.
void add_leaves(const Ensemble& ensemble, View<size_t> leaves,
                Span<double> sums);

// Writes a column for each of the `shares`: that quantile of the draws in the
// leaves that each row reaches.
void quantiles_of_draws(View<TreeView> trees, const Table& table,
                        View<double> shares, Span<double> quantiles,
                        Context& context);

// For each row of `predictions`, which has a column for each member: the median
// by the weights `alphas` of the first so many, for each of the ascending
// `counts`. `medians` has a column for each count.
void weighted_medians(View<double> predictions, View<double> alphas,
                      View<int32_t> counts, Span<double> medians,
                      Context& context);

}  // namespace copse

#endif  // COPSE_PREDICT_PREDICT_H_
