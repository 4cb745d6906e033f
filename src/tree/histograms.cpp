#include "tree/histograms.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace copse {
namespace {

constexpr size_t kMostKeptBytes = size_t{1} << 28;
// Sharing out rows must save more than merging the histograms costs.
constexpr double kLeastAdditionsPerCell = 4;

}  // namespace

Histograms::Histograms(const StripedTable& table,
                       const BoostedTreeSettings& settings, Context& context)
    : table_(table),
      settings_(settings),
      context_(context),
      workers_(context.threads()),
      found_(2 * table.stripes.size()) {}

void Histograms::start_tree(const FixedPoint& units, View<Sums> of_row) {
  units_ = units;
  of_row_ = of_row;
}

void Histograms::recycle(Cells cells) {
  if (!cells.empty()) unused_.push_back(std::move(cells));
}

// A small node's children are built from their rows in less time than it takes
// to read its histogram back from memory.
void Histograms::keep_if_worthwhile(Node& node) {
  const size_t cells = table_.first_cells.back();
  const double additions =
      static_cast<double>(node.rows.size()) * table_.cells_per_row;
  if (node.allowed.empty() || additions < static_cast<double>(cells)) return;
  if (!unused_.empty()) {
    node.kept = std::move(unused_.back());
    unused_.pop_back();
  } else if (made_ < 2 ||
             (made_ + 1) * cells * sizeof(Sums) <= kMostKeptBytes) {
    node.kept.resize(cells);
    ++made_;
  }
}

void Histograms::search_root(Node& root) {
  if (root.allowed.empty()) return;
  keep_if_worthwhile(root);
  search_pair(root, nullptr, false);
}

void Histograms::search_children(Cells parent, Node& smaller, Node& larger) {
  // If the larger is not to be split, neither is the smaller.
  if (larger.allowed.empty()) {
    recycle(std::move(parent));
    return;
  }
  const bool subtract = !parent.empty();
  larger.kept = std::move(parent);
  keep_if_worthwhile(smaller);
  if (!subtract) keep_if_worthwhile(larger);
  search_pair(smaller, &larger, subtract);
}

void Histograms::accumulate_in_pieces(Node& node) {
  const size_t stripes = table_.stripes.size();
  const size_t cells = table_.first_cells.back();
  const double additions =
      static_cast<double>(node.rows.size()) * table_.cells_per_row;
  const auto worthwhile = static_cast<size_t>(
      additions / kLeastAdditionsPerCell / static_cast<double>(cells + 1));
  const size_t threads = context_.idle_threads() + 1;
  piece_count_ = stripes < 2 * threads ? std::min(threads, worthwhile) : 0;
  if (piece_count_ < 2) return;
  if (pieces_.size() < piece_count_) pieces_.resize(piece_count_, Cells(cells));
  context_.parallel_for(
      stripes * piece_count_, [&](size_t task, size_t /*worker*/) {
        const size_t s = task / piece_count_;
        const size_t piece = task % piece_count_;
        const size_t rows = node.rows.size();
        table_.stripes[s].accumulate(
            node.rows.slice(rows * piece / piece_count_,
                            rows * (piece + 1) / piece_count_),
            of_row_.data(), &pieces_[piece][table_.first_cells[s]]);
      });
}

Sums* Histograms::build(size_t s, Node& node, bool in_pieces, Worker& worker) {
  const Stripe& stripe = table_.stripes[s];
  const size_t first = table_.first_cells[s];
  const size_t count = stripe.cell_count();
  if (worker.scratch.size() < count) worker.scratch.resize(count);
  Sums* cells = node.kept.empty() ? worker.scratch.data() : &node.kept[first];
  if (in_pieces) {
    std::copy_n(&pieces_[0][first], count, cells);
    for (size_t piece = 1; piece < piece_count_; ++piece) {
      std::transform(cells, cells + count, &pieces_[piece][first], cells,
                     std::plus());
    }
  } else {
    stripe.accumulate(node.rows, of_row_.data(), cells);
  }
  stripe.complete(node.total, cells);
  return cells;
}

void Histograms::search(size_t s, const Node& node, const Sums* cells,
                        Worker& worker, GainSplit& best) {
  best.gain = Split::kNoGain;
  if (node.allowed.empty()) return;
  worker.search.start_node(settings_, units_, node.total);
  for (const Stripe::Member& member : table_.stripes[s].members()) {
    if (node.allowed[member.column] == 0) continue;
    worker.search.search(table_.columns[member.column], member.column,
                         {cells + member.first_cell, member.cells}, best);
  }
}

void Histograms::search_pair(Node& first, Node* second, bool subtract) {
  const bool needs_first = subtract || !first.allowed.empty();
  if (needs_first) accumulate_in_pieces(first);
  context_.parallel_for(table_.stripes.size(), [&](size_t s, size_t number) {
    Worker& worker = workers_[number];
    const Sums* sibling =
        needs_first ? build(s, first, piece_count_ > 1, worker) : nullptr;
    search(s, first, sibling, worker, found_[2 * s]);
    if (second == nullptr) return;
    Sums* cells = subtract ? &second->kept[table_.first_cells[s]]
                           : build(s, *second, false, worker);
    if (subtract) {
      std::transform(cells, cells + table_.stripes[s].cell_count(), sibling,
                     cells, std::minus());
    }
    search(s, *second, cells, worker, found_[2 * s + 1]);
  });
  for (size_t s = 0; s < table_.stripes.size(); ++s) {
    if (found_[2 * s].beats(first.best)) first.best = found_[2 * s];
    if (second != nullptr && found_[2 * s + 1].beats(second->best)) {
      second->best = found_[2 * s + 1];
    }
  }
}

}  // namespace copse
