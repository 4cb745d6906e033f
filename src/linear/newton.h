#ifndef COPSE_LINEAR_NEWTON_H_
#define COPSE_LINEAR_NEWTON_H_

#include "linear/eigen.h"
#include "linear/objective.h"

namespace copse {

struct Minimum {
  Matrix coefficients;
  bool converged = false;
};

// Newton's method with a line search. Steps come from conjugate gradients, so
// that a Hessian too large to store is never formed.
Minimum minimize(Objective& objective);

}  // namespace copse

#endif  // COPSE_LINEAR_NEWTON_H_
