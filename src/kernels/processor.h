#ifndef COPSE_KERNELS_PROCESSOR_H_
#define COPSE_KERNELS_PROCESSOR_H_

// Kernels for AVX2 are compiled function by function and chosen at run time, so
// the build needs no flags. None may fuse a multiplication with an addition,
// which would round differently from its portable twin.
//
// Windows is left out because GCC misaligns wide vectors on its stack.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define COPSE_HAS_AVX2
#define COPSE_FOR_AVX2 __attribute__((target("avx2")))
#endif

namespace copse {

inline bool processor_has_avx2() {
#ifdef COPSE_HAS_AVX2
  return static_cast<bool>(__builtin_cpu_supports("avx2"));
#else
  return false;
#endif
}

}  // namespace copse

#endif  // COPSE_KERNELS_PROCESSOR_H_
