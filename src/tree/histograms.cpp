#include "tree/histograms.h"

#include <algorithm>
#include <utility>

namespace copse {
namespace {

constexpr size_t kMostKeptBytes = size_t{1} << 28;
// Sharing out rows must save more than merging the histograms costs.
constexpr double kLeastAdditionsPerCell = 4;
constexpr size_t kLeastMergedCells = 8192;

}  // namespace

Histograms::Histograms(const StripedTable& table, const RowPartition& rows,
                       const BoostedTreeSettings& settings, Context& context)
    : table_(table),
      rows_(rows),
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

double Histograms::additions(const Node& node) const {
  return static_cast<double>(units_.rows(node.total)) * table_.cells_per_row;
}

// A small node's children are built from their rows in less time than it takes
// to read its histogram back from memory.
void Histograms::keep_if_worthwhile(Node& node) {
  const size_t cells = table_.first_cells.back();
  if (node.allowed.empty() || additions(node) < static_cast<double>(cells)) {
    return;
  }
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

// Returns whether it has left the node's cells in the first piece.
bool Histograms::accumulate_in_pieces(const Node& node) {
  const size_t cells = table_.first_cells.back();
  const auto worthwhile =
      static_cast<size_t>(additions(node) / kLeastAdditionsPerCell /
                          static_cast<double>(cells + 1));
  const size_t threads = context_.idle_threads() + 1;
  const size_t count = std::min({threads, worthwhile, rows_.bands()});
  if (count < 2 || table_.stripes.size() >= 2 * count) return false;
  if (pieces_.size() < count) pieces_.resize(count, Cells(cells));
  rows_.for_bands(count, context_, [&](size_t piece, size_t band) {
    for (size_t s = 0; s < table_.stripes.size(); ++s) {
      table_.stripes[s].accumulate(rows_.rows(node.number, band),
                                   of_row_.data(),
                                   &pieces_[piece][table_.first_cells[s]]);
    }
  });
  const size_t together = kLeastMergedCells / (count - 1) + 1;
  context_.for_blocks(cells, together, [&](size_t from, size_t to) {
    Sums* merged = pieces_[0].data();
    for (size_t piece = 1; piece < count; ++piece) {
      Sums* part = pieces_[piece].data();
      for (size_t i = from; i < to; ++i) {
        merged[i] += std::exchange(part[i], {});
      }
    }
  });
  return true;
}

Sums* Histograms::accumulate(size_t s, const Node& node, Worker& worker) const {
  const Stripe& stripe = table_.stripes[s];
  if (worker.cells.size() < stripe.cell_count()) {
    worker.cells.resize(stripe.cell_count());
  }
  for (size_t band = 0; band < rows_.bands(); ++band) {
    stripe.accumulate(rows_.rows(node.number, band), of_row_.data(),
                      worker.cells.data());
  }
  return worker.cells.data();
}

// Empties the `cells` of a node in stripe s, and searches it. The sibling, if
// any, still keeps their parent's histogram. A column at a time stays in cache.
void Histograms::search_stripe(size_t s, Sums* cells, Node& node, Node* sibling,
                               Worker& worker) {
  const Stripe& stripe = table_.stripes[s];
  if (worker.running.size() < stripe.cell_count() + GainSearch::kPadding) {
    worker.running.resize(stripe.cell_count() + GainSearch::kPadding);
  }
  const auto start = [&](const Node& of) {
    worker.searches[of.side()].start_node(settings_, units_, of.total,
                                          context_.avx2());
  };
  start(node);
  if (sibling != nullptr) start(*sibling);

  for (const Stripe::Member& member : stripe.members()) {
    const auto search = [&](const Node& of, const Sums* running) {
      if (of.allowed.empty() || of.allowed[member.column] == 0) return;
      worker.searches[of.side()].search(table_.columns[member.column],
                                        member.column, {running, member.cells},
                                        found_[2 * s + of.side()]);
    };
    const size_t first = table_.first_cells[s] + member.first_cell;
    Sums* running =
        node.kept.empty() ? worker.running.data() : &node.kept[first];
    member.take_running_sums(cells, node.total, running);
    search(node, running);
    if (sibling == nullptr) continue;
    Sums* rest = &sibling->kept[first];
#pragma GCC unroll 4
    for (size_t i = 0; i < member.cells; ++i) rest[i] = rest[i] - running[i];
    search(*sibling, rest);
  }
}

void Histograms::search_pair(Node& first, Node* second, bool subtract) {
  const bool needs_first = subtract || !first.allowed.empty();
  const bool in_pieces = needs_first && accumulate_in_pieces(first);
  for (GainSplit& split : found_) split.gain = Split::kNoGain;
  context_.parallel_for(table_.stripes.size(), [&](size_t s, size_t number) {
    Worker& worker = workers_[number];
    if (needs_first) {
      Sums* cells = in_pieces ? &pieces_[0][table_.first_cells[s]]
                              : accumulate(s, first, worker);
      search_stripe(s, cells, first, subtract ? second : nullptr, worker);
    }
    if (second != nullptr && !subtract) {
      search_stripe(s, accumulate(s, *second, worker), *second, nullptr,
                    worker);
    }
  });
  for (Node* node : {&first, second}) {
    for (size_t s = 0; node != nullptr && s < table_.stripes.size(); ++s) {
      const GainSplit& split = found_[2 * s + node->side()];
      if (split.beats(node->best)) node->best = split;
    }
  }
}

}  // namespace copse
