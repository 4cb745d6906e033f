// Bindings for rows that stay on a worker (see R/shards-worker.R).

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "base/all_reduce.h"
#include "boost/driver.h"
#include "boost/tree_learner.h"
#include "data/binned.h"
#include "data/cut_points.h"
#include "forest/forest.h"
#include "r_convert.h"
#include "r_settings.h"

namespace copse {
namespace {

// The local booster, on one worker's rows. Every worker runs one, and as their
// sums are pooled, all grow the same trees.
class ShardBooster {
 public:
  ShardBooster(BinnedTable binned, SEXP job, SEXP run)
      : job_(job),
        settings_(as_boosted_tree_settings(field(job, "settings"))),
        context_(
            count_field(run, "threads"), uses_avx2(), [](double /*done*/) {},
            &all_reduce_),
        schedule_{0, 0, count_field(job, "patience"), false, R_PosInf} {
    folds_.push_back({as_booster(field(job, "lane"), field(job, "loss")), {}});
    auto trees = std::make_unique<TreeLearner>(
        std::move(binned), folds_[0].booster.training().table.rows, settings_,
        Rcpp::as<double>(field(job, "learning_rate")),
        Rcpp::as<bool>(field(job, "least_squares")), context_);
    trees_ = &trees->trees();
    folds_[0].learner = std::move(trees);
    SEXP history = field(job, "course");
    history_.rounds_run = count_field(history, "rounds_run");
    history_.rounds = count_field(history, "rounds");
    history_.baseline = Rcpp::as<double>(field(history, "baseline"));
    history_.curve = Rcpp::as<std::vector<double>>(field(history, "curve"));
  }

  Rcpp::List boost_until(size_t round) {
    if (all_reduce_.request() != nullptr) throw std::logic_error(kOutOfStep);
    schedule_.rounds = round;
    all_reduce_.start([this] {
      if (history_.rounds_run == 0) start_ = folds_[0].booster.start(context_);
      run_rounds(folds_, schedule_, history_, context_);
    });
    return reply();
  }

  Rcpp::List take_totals(const Rcpp::RawVector& integers, View<double> reals) {
    const AllReduce::Request* request = all_reduce_.request();
    if (request == nullptr || request->reals.size() != reals.size() ||
        request->integers.size() * sizeof(int64_t) != bytes_of(integers)) {
      throw std::logic_error(kOutOfStep);
    }
    std::copy(integers.begin(), integers.end(), as_bytes(request->integers));
    std::copy(reals.begin(), reals.end(), request->reals.begin());
    all_reduce_.resume();
    return reply();
  }

 private:
  static constexpr const char* kOutOfStep = "the workers are out of step";

  static size_t bytes_of(const Rcpp::RawVector& raw) {
    return static_cast<size_t>(raw.size());
  }
  static Rbyte* as_bytes(Span<int64_t> integers) {
    return reinterpret_cast<Rbyte*>(integers.data());
  }

  // Its part of the next sums, or else what it has grown since it last ended.
  Rcpp::List reply() {
    using Rcpp::Named;
    if (const AllReduce::Request* request = all_reduce_.request()) {
      const Rbyte* bytes = as_bytes(request->integers);
      const size_t count = request->integers.size() * sizeof(int64_t);
      return Rcpp::List::create(
          Named("integers") = Rcpp::RawVector(bytes, bytes + count),
          Named("reals") = Rcpp::NumericVector(request->reals.begin(),
                                               request->reals.end()));
    }
    std::vector<Tree> grown = std::exchange(*trees_, {});
    return Rcpp::List::create(
        Named("trees") = to_r_trees(grown, context_), Named("start") = start_,
        Named("course") = Rcpp::List::create(
            Named("rounds_run") = static_cast<int>(history_.rounds_run),
            Named("rounds") = static_cast<int>(history_.rounds),
            Named("baseline") = history_.baseline,
            Named("curve") = history_.curve));
  }

  // The booster reads its vectors in place.
  Rcpp::RObject job_;
  BoostedTreeSettings settings_;
  Context context_;
  Schedule schedule_;
  std::vector<FoldBooster> folds_;
  std::vector<Tree>* trees_ = nullptr;
  std::vector<double> start_;
  BoostHistory history_;
  // Last, so that its task ends before anything that it uses.
  AllReduce all_reduce_;
};

struct Shard {
  BinnedTable binned;
  std::unique_ptr<ShardBooster> booster;
};

Shard& as_shard(SEXP pointer) { return *Rcpp::XPtr<Shard>(pointer); }

}  // namespace
}  // namespace copse

// For each column of numbers, the `values` that stand for it and their
// `counts`. Both are empty for a factor.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_summarize_numbers(SEXP table, int max_bins, SEXP run) {
  using namespace copse;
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
    summaries[static_cast<R_xlen_t>(j)] = Rcpp::List::create(
        Rcpp::Named("values") = values, Rcpp::Named("counts") = counts);
  }
  return summaries;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_cut_points(const std::vector<double>& values,
                                    const std::vector<double>& counts,
                                    int max_bins) {
  std::vector<copse::ValueCount> distinct;
  for (size_t i = 0; i < values.size(); ++i) {
    distinct.push_back({values[i], static_cast<size_t>(counts[i])});
  }
  return copse::quantile_cuts(distinct, max_bins);
}

// `columns` has for each its `cuts`, its `levels` and whether it `varies`.
// [[Rcpp::export(rng = false)]]
SEXP core_new_shard(const Rcpp::List& columns, int rows) {
  using namespace copse;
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
void core_release_shard(SEXP shard) {
  Rcpp::XPtr<copse::Shard>(shard).release();
}

// [[Rcpp::export(rng = false)]]
void core_add_to_shard(SEXP shard, SEXP table, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  const Table data = as_table(table);
  BinnedTable& binned = as_shard(shard).binned;
  context.parallel_for(binned.size(), [&](size_t j, size_t /*worker*/) {
    binned[j].append(data.columns[j], data.rows, context);
  });
}

// First widens them to `others`, unless that is NULL. Each bin has its negated
// lowest value and its highest, so that the wider of two is their maximum.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_bin_extents(SEXP shard, SEXP others) {
  using namespace copse;
  const View<double> given = view<double>(others);
  std::vector<double> extents;
  for (BinnedColumn& column : as_shard(shard).binned) {
    const uint32_t bins = column.is_factor() ? 0 : column.missing_code();
    for (uint32_t bin = 0; bin < bins; ++bin) {
      const size_t place = extents.size();
      if (!given.empty()) column.widen(bin, -given[place], given[place + 1]);
      extents.push_back(-column.lowest(bin));
      extents.push_back(column.highest(bin));
    }
  }
  return extents;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_grow_on_shard(SEXP shard, SEXP job, SEXP run) {
  using namespace copse;
  Context context = as_context(run);
  SEXP response = field(job, "response");
  const size_t rows = view<double>(field(response, "values")).size();
  std::vector<Tree> trees =
      grow_forest(as_shard(shard).binned, as_response(response, rows),
                  as_tree_settings(field(job, "settings")),
                  as_bag_plan(field(job, "plan")), {}, context);
  return to_r_trees(trees, context);
}

// [[Rcpp::export(rng = false)]]
void core_prepare_boosting(SEXP shard, SEXP job, SEXP run) {
  copse::Shard& own = copse::as_shard(shard);
  own.booster =
      std::make_unique<copse::ShardBooster>(std::move(own.binned), job, run);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_boost_until(SEXP shard, int round) {
  return copse::as_shard(shard).booster->boost_until(round);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_take_totals(SEXP shard, const Rcpp::RawVector& integers,
                            SEXP reals) {
  using namespace copse;
  return as_shard(shard).booster->take_totals(integers, view<double>(reals));
}

// The sum of raw vectors that hold as many 64-bit integers each.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector core_sum_integers(const Rcpp::List& parts) {
  Rcpp::RawVector total(Rf_xlength(parts[0]));
  Rbyte* sums = total.begin();
  for (SEXP part : parts) {
    const Rbyte* terms = RAW(part);
    const R_xlen_t size = std::min(Rf_xlength(part), total.size());
    for (R_xlen_t at = 0; at + 8 <= size; at += 8) {
      uint64_t sum = 0;
      uint64_t term = 0;
      std::memcpy(&sum, sums + at, sizeof sum);
      std::memcpy(&term, terms + at, sizeof term);
      sum += term;
      std::memcpy(sums + at, &sum, sizeof sum);
    }
  }
  return total;
}
