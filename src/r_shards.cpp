// Bindings for rows that stay on a worker.

#include <memory>
#include <utility>
#include <vector>

#include "boost/shard_booster.h"
#include "data/binned.h"
#include "data/cut_points.h"
#include "forest/forest.h"
#include "r_convert.h"
#include "r_settings.h"

using namespace copse;
using Rcpp::Named;

namespace {

struct Shard {
  BinnedTable binned;
  // The booster reads the job's vectors in place, so the job must outlive it.
  Rcpp::RObject job;
  std::unique_ptr<ShardBooster> booster;
};

Shard& as_shard(SEXP pointer) { return *Rcpp::XPtr<Shard>(pointer); }

// From list(rounds_run, rounds, baseline, curve).
void read_history(SEXP list, BoostHistory& history) {
  history.rounds_run = count_field(list, "rounds_run");
  history.rounds = count_field(list, "rounds");
  history.baseline = real_field(list, "baseline");
  history.curve = Rcpp::as<std::vector<double>>(field(list, "curve"));
}

// This shard's part of the next sums or, once the booster has stopped, what it
// has grown since it last stopped.
Rcpp::List reply_of(ShardBooster& booster) {
  if (const AllReduce::Request* request = booster.all_reduce().request()) {
    const View<uint8_t> bytes = request->integer_bytes();
    return Rcpp::List::create(
        Named("integers") = Rcpp::RawVector(bytes.begin(), bytes.end()),
        Named("reals") = to_r(request->reals));
  }
  std::vector<Tree> trees = booster.take_trees();
  const BoostHistory& history = booster.history();
  return Rcpp::List::create(
      Named("trees") = to_r_trees(trees, booster.context()),
      Named("start") = booster.start(),
      Named("history") = Rcpp::List::create(
          Named("rounds_run") = static_cast<int>(history.rounds_run),
          Named("rounds") = static_cast<int>(history.rounds),
          Named("baseline") = history.baseline, Named("curve") = history.curve),
      Named("finished") = booster.is_finished());
}

}  // namespace

// For each column of numbers, the `values` that stand for it and their
// `counts`. Both are empty for a factor.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_summarize_numbers(SEXP table, int max_bins, SEXP run) {
  Context context = as_context(run);
  const Table data = as_table(table);
  std::vector<std::vector<ValueCount>> distinct(data.columns.size());
  context.parallel_for(distinct.size(), [&](size_t j, size_t /*worker*/) {
    if (data.columns[j].levels > 0) return;
    distinct[j] = summarize_numbers(data.columns[j], data.rows, max_bins);
  });
  Rcpp::List summaries(distinct.size());
  for (size_t j = 0; j < distinct.size(); ++j) {
    std::vector<double> values;
    std::vector<double> counts;
    for (const ValueCount& one : distinct[j]) {
      values.push_back(one.value);
      counts.push_back(static_cast<double>(one.count));
    }
    summaries[static_cast<R_xlen_t>(j)] =
        Rcpp::List::create(Named("values") = values, Named("counts") = counts);
  }
  return summaries;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_cut_points(const std::vector<double>& values,
                                    const std::vector<double>& counts,
                                    int max_bins) {
  std::vector<ValueCount> distinct;
  for (size_t i = 0; i < values.size(); ++i) {
    distinct.push_back({values[i], static_cast<size_t>(counts[i])});
  }
  return choose_cuts(distinct, max_bins);
}

// `columns` has for each its `cuts`, its `levels` and whether it `varies`.
// [[Rcpp::export(rng = false)]]
SEXP core_new_shard(const Rcpp::List& columns, int rows) {
  Rcpp::XPtr<Shard> shard(new Shard);  // NOLINT: R's finalizer owns it.
  for (SEXP column : columns) {
    shard->binned.emplace_back(
        Rcpp::as<std::vector<double>>(field(column, "cuts")),
        count_field(column, "levels"), Rcpp::as<bool>(field(column, "varies")),
        rows);
  }
  return shard;
}

// [[Rcpp::export(rng = false)]]
void core_release_shard(SEXP shard) { Rcpp::XPtr<Shard>(shard).release(); }

// [[Rcpp::export(rng = false)]]
void core_add_to_shard(SEXP shard, SEXP table, SEXP run) {
  Context context = as_context(run);
  const Table data = as_table(table);
  BinnedTable& binned = as_shard(shard).binned;
  context.parallel_for(binned.size(), [&](size_t j, size_t /*worker*/) {
    binned[j].append(data.columns[j], data.rows, context);
  });
}

// `others` is NULL, or the extents merged over all shards.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_bin_extents(SEXP shard, SEXP others) {
  return exchange_bin_extents(as_shard(shard).binned, view<double>(others));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_grow_on_shard(SEXP shard, SEXP job, SEXP run) {
  Context context = as_context(run);
  SEXP response = field(job, "response");
  const size_t rows = Rf_nrows(field(response, "values"));
  std::vector<Tree> trees =
      grow_forest(as_shard(shard).binned, as_response(response, rows),
                  as_cart_settings(field(job, "settings")),
                  as_bag_plan(field(job, "plan")), {}, context);
  return to_r_trees(trees, context);
}

// The job is a boosting job with one config of one fold, plus a `history`.
// [[Rcpp::export(rng = false)]]
void core_prepare_boosting(SEXP shard, SEXP job, SEXP run) {
  Shard& own = as_shard(shard);
  TreeConfig config = std::move(as_tree_configs(job).at(0));
  config.folds.at(0).binned = std::move(own.binned);
  if (has_field(job, "history")) {
    read_history(field(job, "history"), config.history);
  }
  own.booster =
      std::make_unique<ShardBooster>(std::move(config), as_boost_settings(job),
                                     count_field(run, "threads"), uses_avx2());
  own.job = job;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_boost_until(SEXP shard, int round) {
  ShardBooster& booster = *as_shard(shard).booster;
  booster.boost_until(round);
  return reply_of(booster);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_take_totals(SEXP shard, const Rcpp::RawVector& integers,
                            SEXP reals) {
  ShardBooster& booster = *as_shard(shard).booster;
  booster.all_reduce().resume(bytes_of(integers), view<double>(reals));
  return reply_of(booster);
}

// The sum of raw vectors that hold as many 64-bit integers each.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector core_sum_integers(const Rcpp::List& parts) {
  Rcpp::RawVector total(Rf_xlength(parts[0]));
  for (SEXP part : parts) add_integers(bytes_of(part), bytes_of(total));
  return total;
}
