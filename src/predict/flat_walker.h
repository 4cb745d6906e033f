#ifndef COPSE_PREDICT_FLAT_WALKER_H_
#define COPSE_PREDICT_FLAT_WALKER_H_

#include <vector>

#include "base/span.h"
#include "data/table.h"
#include "predict/levelwise_traversal.h"
#include "tree/tree.h"

namespace copse {

// Sends rows down a large tree when they are many enough to repay rewriting it.
// Every node then makes the same test, be it for a number, a factor, a missing
// value or a leaf, so a step takes a few instructions and no branch.
class FlatWalker {
 public:
  static bool can_take(const Table& table);

  // Takes the rows [from, to), and numbers them from 0.
  void load(const Table& table, size_t from, size_t to);

  // Writes where the rows end, in no set order. Needs one spare element.
  void find_leaves(const TreeView& tree, View<uint32_t> rows, Cursor* finished);

  // In place of those two, for tables of one row that come one after another:
  // rewrites all the trees once, for such a table's columns.
  void keep(View<TreeView> trees, const Table& table);
  // Writes where its row ends in each of them, with the tree's number as the
  // cursor's `row`. Needs one spare element.
  void find_leaves_in_kept(const Table& table, Cursor* finished);

 private:
  // A row goes on to node `next`, or to the one after that if it goes right.
  // For a number, its cell is then above the `key`. For a factor, they share a
  // bit. A leaf has the highest of keys, with its link, and is its own `next`.
  class Node {
   public:
    Node() = default;
    Node(uint64_t key, size_t cell, bool by_level, uint32_t next)
        : key_(key),
          rest_(next | uint64_t{cell} << 32 |
                (by_level ? 0 : uint64_t{1} << 63)) {}

    static Node leaf(int32_t link, uint32_t own) {
      return {static_cast<uint32_t>(link) | ~uint64_t{INT32_MAX}, 0, false,
              own};
    }
    uint32_t link() const { return static_cast<uint32_t>(key_); }
    uint32_t next() const { return static_cast<uint32_t>(rest_); }

    uint32_t step(const uint64_t* cells) const {
      const auto is_number =
          static_cast<uint64_t>(static_cast<int64_t>(rest_) >> 63);
      const uint64_t cell = cells[static_cast<uint16_t>(rest_ >> 32)];
      return next() +
             ((key_ & is_number) < (cell & (key_ | is_number)) ? 1 : 0);
    }

   private:
    // In two words, as a step's time is mostly its loads.
    uint64_t key_;
    uint64_t rest_;
  };

  // A number has a cell in which missing values are highest and, if there are
  // any, one in which they are lowest. A factor has its level's bit in a word
  // and, if it has too many levels for one, which word that is.
  struct ColumnCells {
    uint16_t first;
    uint16_t last;
    uint32_t levels;
  };

  static void write_cells(double value, ColumnCells column, uint64_t* row);
  void add_column(uint32_t levels, bool may_be_missing);
  void flatten(const TreeView& tree, uint32_t root);
  Node test_levels(const TreeView& tree, size_t split, uint32_t next);
  void advance(Span<Cursor> cursors, size_t steps) const;
  template <class Start>
  void walk(size_t total, Start start, size_t nodes, Cursor* finished) const;

  std::vector<ColumnCells> columns_;
  // The cells from one row to the next, or 0 if there is only one row.
  size_t width_ = 0;
  std::vector<uint64_t> cells_;
  std::vector<Node> nodes_;
  std::vector<uint32_t> node_of_split_;
  std::vector<uint32_t> roots_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_FLAT_WALKER_H_
