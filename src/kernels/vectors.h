#ifndef COPSE_KERNELS_VECTORS_H_
#define COPSE_KERNELS_VECTORS_H_

// A kernel is written once, as a template on a set of vector instructions, and
// run_kernel() compiles it for each set. So the build needs no flags. Kernels
// use the compiler's own operators on vectors, and the few operations here.
//
// Vectors go by reference, since the convention for passing them by value
// depends on the instructions.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#define COPSE_FOR_SSE __attribute__((target("sse4.2,popcnt")))
// Windows is left out because GCC misaligns wide vectors on its stack.
#ifndef _WIN32
#define COPSE_FOR_AVX2 __attribute__((target("avx2,popcnt")))
#endif
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace copse {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "copse's kernels need a little-endian processor");

template <class T, size_t kBytes>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC would drop the attribute.
  typedef T Type __attribute__((vector_size(kBytes)));
};

template <size_t kBytes>
struct Vectors {
  template <class T>
  using Of = typename VectorOf<T, kBytes>::Type;
  using Bytes = Of<uint8_t>;
  using Ints = Of<int32_t>;
  using Floats = Of<float>;

  static constexpr size_t kWidth = kBytes;
  static constexpr size_t kInts = kBytes / 4;
};

template <class Vector>
inline void load(Vector& lanes, const void* from) {
  std::memcpy(&lanes, from, sizeof lanes);
}

template <class Vector>
inline void store(void* to, const Vector& lanes) {
  std::memcpy(to, &lanes, sizeof lanes);
}

// For each mask, the parts of the lanes whose bit is set, in order, and then
// those of the others in reverse.
template <size_t kLanes, size_t kParts>
inline constexpr auto kCompressOrders = [] {
  std::array<std::array<uint8_t, kLanes * kParts>, 1 << kLanes> orders{};
  for (size_t bits = 0; bits < orders.size(); ++bits) {
    size_t front = 0;
    size_t back = kLanes;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const size_t place = (bits >> lane & 1) != 0 ? front++ : --back;
      for (size_t part = 0; part < kParts; ++part) {
        orders[bits][place * kParts + part] =
            static_cast<uint8_t>(lane * kParts + part);
      }
    }
  }
  return orders;
}();

// What any processor can do. On arm64 that includes NEON.
struct PlainVectors : Vectors<16> {
  // Gives every lane the value. Outside a set's own functions, GCC would do
  // that one lane at a time for vectors wider than any processor's.
  template <class Vector, class Value>
  static void repeat(Vector& lanes, Value value) {
    lanes = value - Vector{};
  }

  // Loads the same 16 bytes into every 16.
  template <class Vector>
  static void repeat_16(Vector& lanes, const void* from) {
    load(lanes, from);
  }

  // Replaces each byte, which must be below 16, by that entry of the table.
  static void look_up(Bytes& bytes, const void* table) {
#ifdef __aarch64__
    bytes = vqtbl1q_u8(vld1q_u8(static_cast<const uint8_t*>(table)), bytes);
#else
    for (size_t i = 0; i < kWidth; ++i) {
      bytes[i] = static_cast<const uint8_t*>(table)[bytes[i]];
    }
#endif
  }

  static void take_root(Floats& lanes) {
#if defined(__aarch64__)
    lanes = vsqrtq_f32(lanes);
#elif defined(__x86_64__)
    lanes = _mm_sqrt_ps(lanes);
#else
    for (size_t i = 0; i < kInts; ++i) lanes[i] = __builtin_sqrtf(lanes[i]);
#endif
  }

  // A bit for each lane of a comparison.
  static unsigned bits_of(const Ints& holds) {
    const Ints bits = holds & Ints{1, 2, 4, 8};
#ifdef __aarch64__
    return vaddvq_s32(bits);
#else
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
  }

  // Puts the lanes in the order of kCompressOrders.
  static void compress(Ints& lanes, unsigned bits) {
    Bytes order;
    load(order, &kCompressOrders<4, 4>[bits]);
    look_up(order, &lanes);
    load(lanes, &order);
  }

  // Loads a byte into each lane.
  static void widen(Ints& lanes, const uint8_t* bytes) {
    lanes = Ints{bytes[0], bytes[1], bytes[2], bytes[3]};
  }

  // Loads 16 bytes and, in a wider vector, then those that lie 64 further on.
  static void load_apart(Ints& lanes, const void* from) { load(lanes, from); }

  // Within each 16 bytes, interleaves the first lanes of two, or their last.
  static void zip_low(Ints& both, const Ints& a, const Ints& b) {
#ifdef __aarch64__
    both = vzip1q_s32(a, b);
#else
    both = Ints{a[0], b[0], a[1], b[1]};
#endif
  }
  static void zip_high(Ints& both, const Ints& a, const Ints& b) {
#ifdef __aarch64__
    both = vzip2q_s32(a, b);
#else
    both = Ints{a[2], b[2], a[3], b[3]};
#endif
  }
};

template <class Kernel>
[[gnu::flatten]] auto run_plainly(Kernel kernel) {
  return kernel(PlainVectors());
}

#ifdef COPSE_FOR_SSE
struct SseVectors : PlainVectors {
  COPSE_FOR_SSE static void look_up(Bytes& bytes, const void* table) {
    bytes = reinterpret_cast<Bytes>(
        _mm_shuffle_epi8(_mm_loadu_si128(static_cast<const __m128i*>(table)),
                         reinterpret_cast<__m128i>(bytes)));
  }
  static unsigned bits_of(const Ints& holds) {
    return _mm_movemask_ps(reinterpret_cast<__m128>(holds));
  }
  static void compress(Ints& lanes, unsigned bits) {
    Bytes order;
    load(order, &kCompressOrders<4, 4>[bits]);
    look_up(order, &lanes);
    load(lanes, &order);
  }
  COPSE_FOR_SSE static void widen(Ints& lanes, const uint8_t* bytes) {
    int32_t four = 0;
    load(four, bytes);
    lanes = reinterpret_cast<Ints>(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(four)));
  }
  static void zip_low(Ints& both, const Ints& a, const Ints& b) {
    both = reinterpret_cast<Ints>(_mm_unpacklo_epi32(
        reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
  }
  static void zip_high(Ints& both, const Ints& a, const Ints& b) {
    both = reinterpret_cast<Ints>(_mm_unpackhi_epi32(
        reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
  }
};

template <class Kernel>
[[gnu::flatten]] COPSE_FOR_SSE auto run_with_sse(Kernel kernel) {
  return kernel(SseVectors());
}
#endif

#ifdef COPSE_FOR_AVX2
struct Avx2Vectors : Vectors<32> {
  template <class Vector, class Value>
  COPSE_FOR_AVX2 static void repeat(Vector& lanes, Value value) {
    lanes = value - Vector{};
  }
  template <class Vector>
  COPSE_FOR_AVX2 static void repeat_16(Vector& lanes, const void* from) {
    lanes = reinterpret_cast<Vector>(_mm256_broadcastsi128_si256(
        _mm_loadu_si128(static_cast<const __m128i*>(from))));
  }
  COPSE_FOR_AVX2 static void look_up(Bytes& bytes, const void* table) {
    __m256i entries;
    repeat_16(entries, table);
    bytes = reinterpret_cast<Bytes>(
        _mm256_shuffle_epi8(entries, reinterpret_cast<__m256i>(bytes)));
  }
  COPSE_FOR_AVX2 static void take_root(Floats& lanes) {
    lanes = _mm256_sqrt_ps(lanes);
  }
  COPSE_FOR_AVX2 static unsigned bits_of(const Ints& holds) {
    return _mm256_movemask_ps(reinterpret_cast<__m256>(holds));
  }
  COPSE_FOR_AVX2 static void compress(Ints& lanes, unsigned bits) {
    Ints order;
    widen(order, kCompressOrders<8, 1>[bits].data());
    lanes = reinterpret_cast<Ints>(_mm256_permutevar8x32_epi32(
        reinterpret_cast<__m256i>(lanes), reinterpret_cast<__m256i>(order)));
  }
  COPSE_FOR_AVX2 static void widen(Ints& lanes, const uint8_t* bytes) {
    lanes = reinterpret_cast<Ints>(_mm256_cvtepu8_epi32(
        _mm_loadl_epi64(reinterpret_cast<const __m128i*>(bytes))));
  }
  COPSE_FOR_AVX2 static void load_apart(Ints& lanes, const void* from) {
    const auto* first = static_cast<const __m128i*>(from);
    lanes = reinterpret_cast<Ints>(
        _mm256_set_m128i(_mm_loadu_si128(first + 4), _mm_loadu_si128(first)));
  }
  COPSE_FOR_AVX2 static void zip_low(Ints& both, const Ints& a, const Ints& b) {
    both = reinterpret_cast<Ints>(_mm256_unpacklo_epi32(
        reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }
  COPSE_FOR_AVX2 static void zip_high(Ints& both, const Ints& a,
                                      const Ints& b) {
    both = reinterpret_cast<Ints>(_mm256_unpackhi_epi32(
        reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
  }
};

template <class Kernel>
[[gnu::flatten]] COPSE_FOR_AVX2 auto run_with_avx2(Kernel kernel) {
  return kernel(Avx2Vectors());
}

inline bool processor_has_avx2() {
  return static_cast<bool>(__builtin_cpu_supports("avx2"));
}
#else
inline bool processor_has_avx2() { return false; }
#endif

// Returns kernel(a set of vectors). All sets give the same result.
template <class Kernel>
auto run_kernel([[maybe_unused]] bool avx2, Kernel kernel) {
#ifdef COPSE_FOR_AVX2
  if (avx2) return run_with_avx2(kernel);
#endif
#ifdef COPSE_FOR_SSE
  if (__builtin_cpu_supports("sse4.2")) return run_with_sse(kernel);
#endif
  return run_plainly(kernel);
}

}  // namespace copse

#endif  // COPSE_KERNELS_VECTORS_H_
