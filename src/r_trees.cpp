// Bindings that grow trees and predict from them.

#include "data/binned.h"
#include "forest/forest.h"
#include "predict/average.h"
#include "predict/quantiles.h"
#include "r_convert.h"
#include "r_jobs.h"
#include "r_settings.h"

namespace copse {
namespace {

Rcpp::RawVector new_mask(size_t members, size_t rows) {
  return Rcpp::no_init(
      static_cast<R_xlen_t>(RowMask::bytes_needed(members, rows)));
}

// NULL gives an empty mask.
RowMask as_mask(SEXP bytes, size_t members, size_t rows) {
  if (Rf_isNull(bytes) != FALSE) return {};
  const auto size = static_cast<size_t>(Rf_xlength(bytes));
  require_intact(
      TYPEOF(bytes) == RAWSXP && size >= RowMask::bytes_needed(members, rows),
      "its bags do not match its trees");
  return {{RAW(bytes), size}, rows};
}

class TreeJob : public Job {
 public:
  explicit TreeJob(SEXP job)
      : table_(as_table(field(job, "table"))),
        response_(as_response(field(job, "response"), table_.rows)),
        settings_(as_tree_settings(field(job, "settings"))),
        max_bins_(count_field(field(job, "settings"), "max_bins")),
        bags_(as_bag_plan(field(job, "plan"))) {
    if (Rcpp::as<bool>(field(job, "mark_out_of_bag"))) {
      mask_bytes_ = new_mask(bags_.count, table_.rows);
      mask_ = as_mask(mask_bytes_, bags_.count, table_.rows);
    }
  }

  size_t steps() const override { return bags_.count - bags_.first; }

  void run(Context& context) override {
    trees_ = grow_forest(bin_table(table_, max_bins_, context), response_,
                         settings_, bags_, mask_, context);
  }

  Rcpp::List result(Context& context) override {
    return Rcpp::List::create(
        Rcpp::Named("trees") = to_r_trees(trees_, context),
        Rcpp::Named("out_of_bag") = mask_bytes_);
  }

 private:
  Table table_;
  Response response_;
  TreeSettings settings_;
  size_t max_bins_;
  BagPlan bags_;
  Rcpp::RObject mask_bytes_;
  RowMask mask_;
  std::vector<Tree> trees_;
};

}  // namespace

std::unique_ptr<Job> make_tree_job(SEXP job) {
  return std::make_unique<TreeJob>(job);
}

}  // namespace copse

// How often member `number`, counted from 1, drew each row and each column.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_draw_bag(SEXP plan, int number) {
  copse::BagPlan::Counts counts;
  copse::as_bag_plan(plan).draw(number - 1, counts);
  return Rcpp::List::create(Rcpp::Named("rows") = counts.rows,
                            Rcpp::Named("columns") = counts.columns);
}

// [[Rcpp::export(rng = false)]]
Rcpp::RawVector core_out_of_bag(SEXP plan, SEXP training_rows, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const BagPlan bags = as_bag_plan(plan);
  const View<int32_t> rows = view<int32_t>(training_rows);
  Rcpp::RawVector mask = new_mask(bags.count, rows.size());
  mark_out_of_bag(bags, rows, as_mask(mask, bags.count, rows.size()), context);
  return mask;
}

// A matrix of scores for each of the ascending `counts` of trees.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_average_trees(SEXP trees, const std::vector<int>& counts,
                              int outputs, const std::string& reading,
                              SEXP table, SEXP mask, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table columns = as_table(table);
  const std::vector<TreeView> views = as_trees(trees, 0, counts.back());
  Rcpp::List scores(counts.size());
  std::vector<Stage> stages;
  for (const int count : counts) {
    const Rcpp::NumericMatrix means = new_scores(columns.rows, outputs);
    scores[static_cast<R_xlen_t>(stages.size())] = means;
    stages.push_back({static_cast<size_t>(count), span_of(means)});
  }
  average_trees({views, static_cast<size_t>(outputs), as_leaf_reading(reading),
                 as_mask(mask, views.size(), columns.rows)},
                columns, stages, context);
  return scores;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_trace_trees(SEXP trees, int count, const std::string& reading,
                            SEXP table, SEXP response, SEXP mask, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table columns = as_table(table);
  const Response truth = as_response(response, columns.rows);
  const size_t outputs = std::max<size_t>(truth.classes, 1);
  Rcpp::NumericMatrix scores = new_scores(columns.rows, outputs);
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  const std::vector<double> curve =
      average_trees_with_curve({views, outputs, as_leaf_reading(reading),
                                as_mask(mask, count, columns.rows)},
                               columns, truth, span_of(scores), context);
  return Rcpp::List::create(Rcpp::Named("scores") = scores,
                            Rcpp::Named("curve") = curve);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_quantiles_of_draws(SEXP trees, int count, SEXP table,
                                            const std::vector<double>& shares,
                                            SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table columns = as_table(table);
  Rcpp::NumericMatrix quantiles = new_scores(columns.rows, shares.size());
  const std::vector<TreeView> views = as_trees(trees, 0, count);
  quantiles_of_draws(views, columns, shares, span_of(quantiles), context);
  return quantiles;
}

// The trees with these numbers, counted from 1, out of a list of models' trees.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_pick_trees(const Rcpp::List& sources,
                           const std::vector<int>& source,
                           const std::vector<int>& number) {
  using namespace copse;
  std::vector<Tree> copies(number.size());
  for (size_t t = 0; t < copies.size(); ++t) {
    for_each_array(
        [](const char* /*name*/, auto& to, const auto& from) {
          to.assign(from.begin(), from.end());
        },
        copies[t], as_trees(sources[source[t] - 1], number[t] - 1, 1)[0]);
  }
  Context context(1, false, [](double /*done*/) {});
  return to_r_trees(copies, context);
}
