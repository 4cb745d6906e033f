#include "predict/sieve.h"

#include <algorithm>
#include <cmath>

#include "base/damage.h"
#include "base/sort.h"
#include "tree/level_set.h"

namespace copse {
namespace {

constexpr size_t kBatchRows = sizeof(Plane);
constexpr uint32_t kMissingByte = 255;
constexpr uint32_t kRanksPerPage = 255;
constexpr uint32_t kUnknownLevel = 254;

bool fits_bytes(const TreeView& tree, const Table& table) {
  if (tree.leaf_count() > 256) return false;
  for (size_t split = 0; split < tree.split_count(); ++split) {
    const Question question = question_of(tree, split, table.columns.size());
    const uint32_t levels = table.columns[question.column()].levels;
    if (levels > kUnknownLevel || question.by_level() != (levels > 0)) {
      return false;
    }
  }
  return true;
}

void add_to_set(uint32_t code, Gate& gate) {
  gate.left_set[code / 8] |= static_cast<uint8_t>(1U << code % 8);
}

uint8_t level_byte(double level) {
  if (level >= 1 && level <= kUnknownLevel) {
    return static_cast<uint8_t>(level - 1);
  }
  return std::isnan(level) ? kMissingByte : kUnknownLevel;
}

}  // namespace

bool Sieve::suits(View<TreeView> trees, const Table& table,
                  const Context& context) {
  // Ranking a value costs a few times less than walking a row down a tree.
  constexpr size_t kMostColumnsPerTree = 8;
  return context.avx2() && table.rows >= kBatchRows / 2 &&
         table.columns.size() <= kMostColumnsPerTree * trees.size() &&
         std::all_of(trees.begin(), trees.end(), [&](const TreeView& tree) {
           return fits_bytes(tree, table);
         });
}

Sieve::Sieve(View<TreeView> trees, const Table& table, Context& context)
    : trees_(trees), table_(table), sources_(table.columns.size()) {
  list_sources(context);
  for (const TreeView& tree : trees) {
    first_gates_.push_back(first_gates_.back() + tree.split_count());
  }
  gates_.resize(first_gates_.back());
  context.for_blocks(trees.size(), 64, [&](size_t from, size_t to) {
    for (size_t t = from; t < to; ++t) {
      build_gates(trees[t], Span<Gate>(gates_).slice(first_gates_[t],
                                                     first_gates_[t + 1]));
    }
  });
}

void Sieve::list_sources(Context& context) {
  for (const TreeView& tree : trees_) {
    for (size_t split = 0; split < tree.split_count(); ++split) {
      sources_[Question(tree.links[3 * split]).column()]
          .threshold_keys.push_back(number_key(tree.thresholds[split]));
    }
  }
  context.parallel_for(sources_.size(), [&](size_t j, size_t /*worker*/) {
    Source& source = sources_[j];
    std::vector<uint64_t>& keys = source.threshold_keys;
    source.planes = keys.empty() ? 0 : 1;
    if (keys.empty() || table_.columns[j].levels > 0) return;
    KeySorter().sort(keys);
    std::vector<double> cuts(std::unique(keys.begin(), keys.end()) -
                             keys.begin());
    for (size_t i = 0; i < cuts.size(); ++i) {
      cuts[i] = number_of(keys[i]);
      require_intact(!std::isnan(cuts[i]), "a threshold is missing");
    }
    source.planes =
        2 * static_cast<uint32_t>((cuts.size() - 1) / kRanksPerPage + 1);
    source.ranks = BinFinder(std::move(cuts));
  });
  for (Source& source : sources_) {
    source.first_plane = plane_count_;
    plane_count_ += source.planes;
  }
}

void Sieve::build_gates(const TreeView& tree, Span<Gate> gates) const {
  for (size_t split = gates.size(); split-- > 0;) {
    const auto first_leaf = [&](int32_t link) {
      check_link(tree, split, link);
      return link < 0 ? static_cast<uint8_t>(~link) : gates[link].first_leaf;
    };
    const int32_t* links = &tree.links[3 * split];
    const Question question(links[0]);
    const Source& source = sources_[question.column()];
    Gate& gate = gates[split];
    gate.first_leaf = first_leaf(links[1]);
    gate.first_right_leaf = first_leaf(links[2]);
    gate.by_level = question.by_level();
    gate.plane = source.first_plane;
    if (gate.by_level) {
      const LevelSet set(tree.level_sets, tree.thresholds[split]);
      for (uint32_t level = 0; level < table_.columns[question.column()].levels;
           ++level) {
        if (set.contains(level)) add_to_set(level, gate);
      }
      if (question.missing_goes_left()) add_to_set(kMissingByte, gate);
    } else {
      const uint32_t rank = source.ranks.find(tree.thresholds[split]);
      gate.plane +=
          2 * (rank / kRanksPerPage) + (question.missing_goes_left() ? 1 : 0);
      gate.last_left = static_cast<uint8_t>(rank % kRanksPerPage);
    }
  }
}

void Sieve::fill_planes(size_t j, size_t from, size_t to, Plane* planes) const {
  const size_t count = to - from;
  BinFinder::Numbers values{};
  table_.columns[j].for_each_stored(
      from, to, [&](size_t row, double value) { values[row - from] = value; });
  if (table_.columns[j].levels > 0) {
    std::transform(values.begin(), values.end(), planes->begin(), level_byte);
    return;
  }
  BinFinder::Bins ranks;
  sources_[j].ranks.find(values, count, ranks);
  for (uint32_t page = 0; 2 * page < sources_[j].planes; ++page) {
    const uint32_t first = page * kRanksPerPage;
    Plane& missing_above = planes[2 * page];
    Plane& missing_below = planes[2 * page + 1];
    for (size_t i = 0; i < count; ++i) {
      const auto byte = static_cast<uint8_t>(
          std::clamp(ranks[i], first, first + kRanksPerPage) - first);
      missing_below[i] = byte;
      missing_above[i] = byte | (std::isnan(values[i]) ? kMissingByte : 0);
    }
  }
}

void Sieve::run(Context& context, const Visit& visit) const {
  context.for_blocks(
      table_.rows, 2 * kBatchRows, [&](size_t first, size_t last) {
        std::vector<Plane> planes(plane_count_);
        Plane leaves;
        for (size_t from = first; from < last; from += kBatchRows) {
          const size_t to = std::min(from + kBatchRows, last);
          for (size_t j = 0; j < sources_.size(); ++j) {
            if (sources_[j].planes == 0) continue;
            fill_planes(j, from, to, &planes[sources_[j].first_plane]);
          }
          for (size_t t = 0; t < trees_.size(); ++t) {
            sift(View<Gate>(gates_).slice(first_gates_[t], first_gates_[t + 1]),
                 planes.data(), leaves);
            visit(t, from, {leaves.data(), to - from});
          }
        }
      });
}

}  // namespace copse
