#include "net/shape.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/damage.h"
#include "kernels/dense.h"

namespace copse {
namespace {

// A number beyond the knots counts as the nearest.
double position_of(double value, const Embedding& embedding) {
  const auto missing = static_cast<double>(embedding.vectors);
  const View<double> knots = embedding.knots;
  if (std::isnan(value)) return missing;
  if (knots.empty()) {
    return value >= 1 && value <= missing ? std::floor(value) - 1 : missing;
  }
  const size_t above =
      std::upper_bound(knots.begin(), knots.end(), value) - knots.begin();
  if (above == 0) return 0;
  if (above == knots.size()) return missing - 1;
  // Halves cannot overflow.
  const double low = knots[above - 1] / 2;
  const double share = (value / 2 - low) / (knots[above] / 2 - low);
  return static_cast<double>(above - 1) + (share > 0 && share <= 1 ? share : 0);
}

}  // namespace

NetShape::NetShape(std::vector<Embedding> columns, View<int32_t> units)
    : embeddings(std::move(columns)) {
  constexpr size_t kMaxCount = size_t{1} << 24;
  constexpr const char* kDamage = "its layers do not fit together";
  size_t next = 0;
  for (Embedding& embedding : embeddings) {
    require_intact(embedding.vectors < kMaxCount && embedding.width < kMaxCount,
                   kDamage);
    embedding.first = next;
    embedding.first_input = used_inputs;
    next += (embedding.vectors + 1) * embedding.width;
    used_inputs += embedding.width;
  }
  first_scale = round_up(next, kUnitStep);
  size_t inputs = round_up(used_inputs + 1, kUnitStep);
  next = first_scale + inputs;
  require_intact(!units.empty() && inputs < kMaxCount, kDamage);
  for (const int32_t count : units) {
    const auto used = static_cast<size_t>(count);
    require_intact(used > 0 && used < kMaxCount, kDamage);
    layers.push_back({inputs, round_up(used, kUnitStep), used, next});
    inputs = layers.back().units;
    next = layers.back().end();
  }
}

void NetShape::find_positions(const Table& table, size_t from, size_t to,
                              float* positions) const {
  const size_t columns = embeddings.size();
  require_intact(table.columns.size() == columns,
                 "its embeddings do not match its columns");
  for (size_t j = 0; j < columns; ++j) {
    const auto place = [&](size_t row, double value) {
      positions[(row - from) * columns + j] =
          static_cast<float>(position_of(value, embeddings[j]));
    };
    for (size_t row = from; table.columns[j].sparse && row < to; ++row) {
      place(row, 0);
    }
    table.columns[j].for_each_stored(from, to, place);
  }
}

}  // namespace copse
