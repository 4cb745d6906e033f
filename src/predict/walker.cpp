#include "predict/walker.h"

#include <cmath>

#include "kernels/deal.h"
#include "tree/level_set.h"

namespace copse {
namespace {

constexpr size_t kLeastRowsToDeal = 12;
// With no more rows than this, cache misses overlap only across trees.
constexpr size_t kMostRowsAcrossTrees = 8;

// The index may be damaged, as it is checked only when it is read.
template <class T>
void prefetch(View<T> array, size_t index) {
  if (index < array.size()) __builtin_prefetch(&array[index]);
}

// Here and below, a place's `row` numbers its tree.
void prefetch_splits(View<TreeView> trees, View<Place> places) {
  for (const Place place : places) {
    prefetch(trees[place.row].links, 3 * static_cast<size_t>(place.link));
    prefetch(trees[place.row].thresholds, place.link);
  }
}

void prefetch_leaves(View<TreeView> trees, View<Place> places) {
  for (const Place place : places) {
    prefetch(trees[place.row].entry_ends, place.leaf());
  }
  for (const Place place : places) {
    const TreeView& tree = trees[place.row];
    const size_t entry =
        place.leaf() < tree.entry_ends.size()
            ? static_cast<size_t>(tree.entry_ends[place.leaf()]) - 1
            : place.leaf();
    prefetch(tree.outputs, entry);
    prefetch(tree.values, entry);
  }
}

}  // namespace

void Walker::load(const Table& table, size_t from, size_t to, bool copied) {
  chunk_.load(table, from, to, copied);
  rows_.resize(2 * rows());
  landed_.resize(rows() + 1);
  known_links_.clear();
  if (rows() <= kMostRowsAcrossTrees) land_across_trees();
}

void Walker::land_across_trees() {
  known_links_.assign(trees_.size() * rows(), ~0);
  std::vector<Place> landed(trees_.size() + 1);
  const auto tree_of = [&](size_t t) -> const TreeView& { return trees_[t]; };
  for (size_t row = 0; row < rows(); ++row) {
    Place* end = landed.data();
    chunk_.with_cells([&](auto at) {
      const auto in_row = [&](size_t /*t*/, size_t j) { return at(row, j); };
      for (uint32_t t = 0; t < trees_.size() || descent_.size() > 0;) {
        for (; t < trees_.size() && descent_.size() < Descent::kBatch; ++t) {
          if (trees_[t].split_count() > 0) descent_.add({t, 0});
        }
        count_work(descent_.size());
        prefetch_splits(trees_, descent_.places());
        end = descent_.step(tree_of, in_row, chunk_.width(), end);
      }
    });
    const View<Place> leaves(landed.data(), end - landed.data());
    prefetch_leaves(trees_, leaves);
    for (const Place place : leaves) {
      known_links_[place.row * rows() + row] = place.link;
    }
  }
}

View<Place> Walker::land(size_t t, const RowMask& mask) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < rows(); ++row) {
    rows_[count] = row;
    count += mask.empty() || mask.has(t, first_row() + row) ? 1 : 0;
  }
  if (!known_links_.empty()) {
    for (size_t i = 0; i < count; ++i) {
      landed_[i] = {rows_[i], known_links_[t * rows() + rows_[i]]};
    }
    return {landed_.data(), count};
  }

  const TreeView& tree = trees_[t];
  landed_end_ = landed_.data();
  pending_.assign(1, {tree.root(), 0, count});
  while (!pending_.empty()) {
    const Stretch stretch = pending_.back();
    pending_.pop_back();
    const auto rows = View<uint32_t>(rows_).slice(stretch.from, stretch.to);
    count_work(rows.size());
    if (stretch.link < 0) {
      for (const uint32_t row : rows) *landed_end_++ = {row, stretch.link};
    } else if (rows.size() < kLeastRowsToDeal) {
      descend_to(Descent::kBatch - kLeastRowsToDeal, tree);
      for (const uint32_t row : rows) descent_.add({row, stretch.link});
    } else {
      deal(tree, stretch);
    }
  }
  descend_to(0, tree);
  return {landed_.data(), count};
}

void Walker::deal(const TreeView& tree, Stretch stretch) {
  const auto split = static_cast<size_t>(stretch.link);
  const Question question = question_of(tree, split, chunk_.width());
  const size_t j = question.column();
  const double threshold = tree.thresholds[split];
  const auto half = static_cast<uint32_t>(rows());
  const uint32_t count = stretch.to - stretch.from;
  const uint32_t from =
      stretch.from < half ? stretch.from + half : stretch.from - half;

  uint32_t lefts = 0;
  chunk_.with_column(j, count, [&](auto at) {
    const auto deal_by = [&](auto goes_left) {
      lefts = deal_rows({&rows_[stretch.from], count}, &rows_[from],
                        context_.avx2(),
                        [=](uint32_t row) { return goes_left(at(row, j)); });
    };
    if (question.by_level()) {
      deal_by(
          [set = LevelSet(tree.level_sets, threshold), question](double level) {
            return std::isnan(level) ? question.missing_goes_left()
                                     : set.contains_value(level);
          });
    } else if (question.missing_goes_left()) {
      deal_by([=](double value) { return !(value > threshold); });
    } else {
      deal_by([=](double value) { return value <= threshold; });
    }
  });

  const int32_t* links = &tree.links[3 * split];
  check_link(tree, split, links[1]);
  check_link(tree, split, links[2]);
  pending_.push_back({links[2], from + lefts, from + count});
  pending_.push_back({links[1], from, from + lefts});
}

void Walker::descend_to(size_t size, const TreeView& tree) {
  if (descent_.size() <= size) return;
  // The copy tells the compiler that the loops do not change it.
  const auto tree_of = [tree](size_t /*row*/) -> const TreeView& {
    return tree;
  };
  chunk_.with_cells([&](auto at) {
    while (descent_.size() > size) {
      count_work(descent_.size());
      landed_end_ = descent_.step(tree_of, at, chunk_.width(), landed_end_);
    }
  });
}

void Walker::count_work(size_t rows) {
  constexpr size_t kRowsPerCheck = size_t{1} << 18;
  unchecked_rows_ += rows;
  if (unchecked_rows_ < kRowsPerCheck) return;
  unchecked_rows_ = 0;
  context_.check();
}

}  // namespace copse
