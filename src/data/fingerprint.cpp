#include "data/fingerprint.h"

#include <cmath>
#include <vector>

#include "base/random.h"
#include "base/sort.h"

namespace copse {
namespace {

constexpr size_t kHashedBlockRows = 1024;

// Rounded to about ten digits, as a text file may have lost the last few.
inline uint64_t rounded_key(double value) {
  constexpr int kDroppedBits = 20;
  return (number_key(value) + (1U << (kDroppedBits - 1))) >> kDroppedBits;
}

inline uint64_t hash_cell(uint64_t column_salt, double value) {
  return mix_bits((std::isnan(value) ? 0 : rounded_key(value)) ^ column_salt);
}

}  // namespace

void fingerprint_rows(const Table& table, Span<double> fingerprints,
                      Context& context) {
  context.for_blocks(table.rows, kHashedBlockRows, [&](size_t from, size_t to) {
    std::vector<uint64_t> sums(to - from);
    uint64_t salt = 0;
    for (const Column& column : table.columns) {
      salt = mix_bits(salt + 1);
      // Zero adds nothing, so that sparse and dense storage agree.
      const uint64_t of_zero = hash_cell(salt, 0);
      column.for_each_stored(from, to, [&, salt](size_t row, double value) {
        sums[row - from] += hash_cell(salt, value) - of_zero;
      });
    }
    for (size_t row = from; row < to; ++row) {
      fingerprints[row] = static_cast<double>(sums[row - from] >> 11);
    }
  });
}

double digest_columns(View<Column> columns, bool ordered) {
  constexpr uint64_t kSaltPerRow = 0x9E3779B97F4A7C15;
  uint64_t digest = 0;
  for (const Column& column : columns) {
    digest = mix_bits(digest + 1);
    for (size_t row = 0; row < column.stored_count(); ++row) {
      digest += mix_bits(number_key(column.stored_value(row)) +
                         (ordered ? row * kSaltPerRow : 0));
    }
  }
  return static_cast<double>(digest >> 11);
}

}  // namespace copse
