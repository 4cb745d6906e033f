#ifndef COPSE_R_LOSS_H_
#define COPSE_R_LOSS_H_

#include <cstddef>
#include <memory>

#include "loss/loss.h"
#include "r_convert.h"

namespace copse {

// From list(name, power, quantiles). Unless `own` is NULL, it is an R function
// of the scores, and of whether they are the validation rows', that returns the
// gradients and then the hessians. The named loss then only limits the steps.
std::unique_ptr<Loss> as_loss(SEXP loss, size_t classes, SEXP own);

}  // namespace copse

#endif  // COPSE_R_LOSS_H_
