#ifndef COPSE_LINEAR_EIGEN_H_
#define COPSE_LINEAR_EIGEN_H_

// Eigen's own warnings would fill thousands of lines of every installation.
#pragma GCC system_header

// Eigen must start no threads of its own, which could change a sum's order.
#define EIGEN_DONT_PARALLELIZE

// On arm64 it would fuse products and sums (see base/exact_arithmetic.h).
#ifdef __aarch64__
#include <arm_neon.h>
#undef __ARM_FEATURE_FMA
#endif

#include <Eigen/Cholesky>
#include <Eigen/Core>

namespace copse {

using Index = Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

}  // namespace copse

#endif  // COPSE_LINEAR_EIGEN_H_
