#ifndef COPSE_R_NET_H_
#define COPSE_R_NET_H_

// Conversions for neural nets.

#include "net/training.h"
#include "r_convert.h"

namespace copse {

// From list(knots, vectors, widths, units), with an element of the first three
// for each column.
NetShape as_net_shape(SEXP shape);
NetSettings as_net_settings(SEXP job);
NetPlan as_net_plan(SEXP job);

}  // namespace copse

#endif  // COPSE_R_NET_H_
