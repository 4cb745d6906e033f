#include "boost/column_bundles.h"

#include <algorithm>
#include <utility>

namespace copse {
namespace {

constexpr size_t kBundledRows = 4096;

// A fixed distance between the bundles saves loading an address for each.
template <class Sum>
struct SpacedCells {
  // The gap keeps the same code of all bundles out of one set of the cache.
  static constexpr size_t kStride = 256 + 128 / sizeof(Sum);

  Sum* first;

  Sum* operator[](size_t bundle) const { return first + bundle * kStride; }
};

// What NarrowPoint does, for sums that are wide already.
struct WidePoint {
  static GradientSum widen(GradientSum sum) { return sum; }
  static void move_to_wide(GradientSum* from, size_t count, GradientSum* to) {
    for (size_t i = 0; i < count; ++i) to[i] += std::exchange(from[i], {});
  }
};

// Adds a bundle's cells to those of its parts, and zeroes them.
template <class Sum, class Point>
void unbundle(View<ColumnBundles::Part> parts, size_t count, Sum* bundled,
              Point units, GradientSum* cells) {
  for (const ColumnBundles::Part& part : parts) {
    GradientSum* own = cells + part.first_cell;
    count /= part.code_count;
    if (&part == &parts.back()) {
      return units.move_to_wide(bundled, part.code_count, own);
    }
    // The first `count` cells collect the sums for the lower digits.
    for (size_t code = 0; code < part.code_count; ++code) {
      Sum sum{};
      for (size_t i = 0; i < count; ++i) {
        const Sum cell = std::exchange(bundled[code * count + i], {});
        sum += cell;
        bundled[i] += cell;
      }
      own[code] += units.widen(sum);
    }
  }
}

}  // namespace

ColumnBundles::ColumnBundles(const std::vector<Part>& parts, RowBytes plain,
                             Context& context)
    : plain_(plain) {
  const size_t rows = plain.bytes.size() / plain.width;
  choose_bundles(parts, rows);
  const size_t width = bundles_.size();
  for (const Bundle& bundle : bundles_) cell_count_ += bundle.code_count;
  if (width == plain.width) {
    for (size_t m = 0; m < width; ++m) {
      bundles_[m] = {{parts[m]}, parts[m].code_count};
    }
    return;
  }
  bytes_.resize(rows * width);
  context.for_blocks(rows, kBundledRows, [&](size_t from, size_t to) {
    for (size_t b = 0; b < width; ++b) {
      for (const Part part : bundles_[b].parts) {
        uint8_t* bytes = &bytes_[b];
        for (size_t row = from; row < to; ++row) {
          bytes[row * width] = static_cast<uint8_t>(
              bytes[row * width] * part.code_count + part.codes[row]);
        }
      }
    }
  });
}

// Each column, from the largest down, joins the first bundle with room for it.
void ColumnBundles::choose_bundles(std::vector<Part> parts, size_t rows) {
  constexpr size_t kMinRowsPerCell = 16;
  const size_t most = std::min<size_t>(256, rows / kMinRowsPerCell);
  std::stable_sort(parts.begin(), parts.end(),
                   [](Part a, Part b) { return a.code_count > b.code_count; });
  for (const Part part : parts) {
    const auto roomy =
        std::find_if(bundles_.begin(), bundles_.end(), [&](const Bundle& one) {
          return one.code_count * part.code_count <= most;
        });
    Bundle& bundle = roomy == bundles_.end() ? bundles_.emplace_back() : *roomy;
    bundle.parts.push_back(part);
    bundle.code_count *= part.code_count;
  }
}

// The costs are in additions to a column's own cells.
bool ColumnBundles::is_worthwhile(size_t rows, const RowSums& sums) const {
  constexpr double kCostPerCell = 1;
  const double cost_per_addition = sums.is_narrow() ? 0.6 : 1;
  const size_t at_once =
      sums.is_narrow() ? std::min(rows, sums.narrow_capacity()) : rows;
  const double saved_per_row =
      static_cast<double>(plain_.width) -
      cost_per_addition * static_cast<double>(bundles_.size());
  return saved_per_row * static_cast<double>(at_once) >
         kCostPerCell * static_cast<double>(cell_count_);
}

template <class Sum, class Point>
void ColumnBundles::accumulate_in(std::vector<Sum>& scratch,
                                  const NodeRows& rows, StoredSums<Sum> sums,
                                  size_t capacity, Point units,
                                  GradientSum* cells) const {
  scratch.resize(
      std::max(scratch.size(), bundles_.size() * SpacedCells<Sum>::kStride));
  const SpacedCells<Sum> bundled{scratch.data()};
  const RowBytes codes =
      bytes_.empty() ? plain_ : RowBytes{bytes_, bundles_.size()};
  const size_t turns = (rows.size() - 1) / capacity + 1;
  for (size_t turn = 0; turn < turns; ++turn) {
    rows.share(turn, turns).for_each_list([&](View<uint32_t> list) {
      add_rows(list, sums, codes, bundled);
    });
    for (size_t b = 0; b < bundles_.size(); ++b) {
      unbundle(bundles_[b].parts, bundles_[b].code_count, bundled[b], units,
               cells);
    }
  }
}

void ColumnBundles::accumulate(const NodeRows& rows, const RowSums& sums,
                               BundleCells& scratch, GradientSum* cells) const {
  if (sums.is_narrow()) {
    const WidenedSums narrow = sums.widened();
    accumulate_in(scratch.narrow, rows, {narrow.stored}, sums.narrow_capacity(),
                  narrow.units, cells);
  } else {
    accumulate_in(scratch.wide, rows, sums.wide(), rows.size(), WidePoint(),
                  cells);
  }
}

}  // namespace copse
