#include "data/sampling.h"

#include <algorithm>

#include "base/damage.h"

namespace copse {
namespace {

constexpr const char* kBadPlan = "its sampling plan does not fit its rows";

bool within(int32_t number, size_t count) {
  return number >= 1 && static_cast<size_t>(number) <= count;
}

}  // namespace

Sampler::Sampler(size_t rows, View<int32_t> unit_of_row,
                 View<int32_t> stratum_of_unit, View<int32_t> sizes,
                 bool replace)
    : rows_(rows),
      units_(unit_of_row.empty() ? rows : 0),
      unit_of_row_(unit_of_row),
      strata_(sizes.size()),
      replace_(replace) {
  require_intact(unit_of_row.empty() || unit_of_row.size() == rows, kBadPlan);
  for (const int32_t unit : unit_of_row) {
    require_intact(within(unit, rows), kBadPlan);
    units_ = std::max(units_, static_cast<size_t>(unit));
  }
  require_intact(stratum_of_unit.empty() || stratum_of_unit.size() == units_,
                 kBadPlan);
  for (uint32_t unit = 0; unit < units_; ++unit) {
    const int32_t stratum = stratum_of_unit.empty() ? 1 : stratum_of_unit[unit];
    require_intact(within(stratum, strata_.size()), kBadPlan);
    strata_[stratum - 1].units.push_back(unit);
  }
  for (size_t s = 0; s < strata_.size(); ++s) {
    const size_t available = strata_[s].units.size();
    const size_t most = replace && available > 0
                            ? std::max<size_t>(10'000'000, 10 * units_)
                            : available;
    require_intact(sizes[s] == 0 || within(sizes[s], most), kBadPlan);
    strata_[s].size = static_cast<uint32_t>(sizes[s]);
  }
}

bool Sampler::takes_all() const {
  return !replace_ && std::all_of(strata_.begin(), strata_.end(),
                                  [](const Stratum& stratum) {
                                    return stratum.size == stratum.units.size();
                                  });
}

void Sampler::draw(Random& random, std::vector<uint32_t>& counts) const {
  if (unit_of_row_.empty()) {
    draw_units(random, counts);
    return;
  }
  std::vector<uint32_t> unit_counts;
  draw_units(random, unit_counts);
  counts.resize(rows_);
  for (size_t row = 0; row < rows_; ++row) {
    counts[row] = unit_counts[unit_of_row_[row] - 1];
  }
}

void Sampler::draw_units(Random& random, std::vector<uint32_t>& counts) const {
  counts.assign(units_, 0);
  for (const Stratum& stratum : strata_) {
    const auto available = static_cast<uint32_t>(stratum.units.size());
    if (replace_) {
      for (uint32_t i = 0; i < stratum.size; ++i) {
        const uint32_t drawn = random.below(available);
        ++counts[available == units_ ? drawn : stratum.units[drawn]];
      }
      continue;
    }
    if (stratum.size == units_) {
      std::fill(counts.begin(), counts.end(), 1);
      continue;
    }
    // Knuth's selection sampling needs no copy of the units to shuffle.
    uint32_t wanted = stratum.size;
    for (uint32_t i = 0; i < available; ++i) {
      const uint32_t taken = random.below(available - i) < wanted ? 1 : 0;
      counts[stratum.units[i]] = taken;
      wanted -= taken;
    }
  }
}

}  // namespace copse
