#ifndef COPSE_BASE_EXACT_ARITHMETIC_H_
#define COPSE_BASE_EXACT_ARITHMETIC_H_

// Makevars puts this before every source file. Where the processor can, as on
// arm64, compilers fuse a product and a sum, which rounds once and not twice.
// That would give other trees there, and flags against it are not portable.
#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(__FP_FAST_FMA)
#pragma GCC optimize("fp-contract=off")
#endif

#endif  // COPSE_BASE_EXACT_ARITHMETIC_H_
