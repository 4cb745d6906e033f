#ifndef COPSE_R_JOBS_H_
#define COPSE_R_JOBS_H_

#include <cstddef>
#include <memory>

#include "r_convert.h"

namespace copse {

// The training of one model. Only run() may be called off the main thread, so
// that several small models can be trained side by side. A job that calls
// back into R must be run alone.
class Job {
 public:
  virtual ~Job() = default;

  // How often run() calls finish_step().
  virtual size_t steps() const = 0;
  virtual void run(Context& context) = 0;
  virtual Rcpp::List result(Context& context) = 0;
};

std::unique_ptr<Job> make_tree_job(SEXP job);
std::unique_ptr<Job> make_linear_job(SEXP job);
std::unique_ptr<Job> make_adaboost_job(SEXP job);
std::unique_ptr<Job> make_boosting_job(SEXP job);

}  // namespace copse

#endif  // COPSE_R_JOBS_H_
