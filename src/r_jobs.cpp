#include "r_jobs.h"

#include <string>
#include <vector>

namespace {

std::unique_ptr<copse::Job> make_job(SEXP job) {
  const auto kind = Rcpp::as<std::string>(copse::field(job, "kind"));
  if (kind == "trees") return copse::make_tree_job(job);
  if (kind == "linear") return copse::make_linear_job(job);
  if (kind == "adaboost") return copse::make_adaboost_job(job);
  return copse::make_boosting_job(job);
}

}  // namespace

// Also notices a time limit.
// [[Rcpp::export(rng = false)]]
void core_notice_interrupt() { R_CheckUserInterrupt(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List core_run_jobs(const Rcpp::List& descriptions, SEXP run) {
  using namespace copse;
  std::vector<std::unique_ptr<Job>> jobs;
  size_t steps = 0;
  for (SEXP job : descriptions) {
    jobs.push_back(make_job(job));
    steps += jobs.back()->steps();
  }

  Context context = as_context(run);
  context.expect_steps(steps);
  if (jobs.size() >= 2 * context.threads()) {
    context.parallel_for(jobs.size(), [&](size_t i, size_t /*worker*/) {
      jobs[i]->run(context);
    });
  } else {
    for (const std::unique_ptr<Job>& job : jobs) job->run(context);
  }

  Rcpp::List results(jobs.size());
  for (size_t i = 0; i < jobs.size(); ++i) {
    results[static_cast<R_xlen_t>(i)] = jobs[i]->result(context);
  }
  return results;
}
