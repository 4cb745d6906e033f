#include "tree/histograms.h"

#include <algorithm>
#include <utility>

namespace copse {
namespace {

constexpr size_t kMostKeptBytes = size_t{1} << 28;
// Sharing out rows must save more than merging the histograms costs.
constexpr double kLeastAdditionsPerCell = 4;
// Below this, it pays to mark the cells in use and pass over the rest.
constexpr double kMostMarkedPerCell = 1;
constexpr double kLeastKeptPerCell = 2;
constexpr size_t kLeastMergedCells = 8192;

}  // namespace

Histograms::Histograms(const StripedTable& table, const RowPartition& rows,
                       const BoostedTreeSettings& settings, Context& context)
    : table_(table),
      rows_(rows),
      settings_(settings),
      context_(context),
      workers_(context.threads()) {}

void Histograms::start_tree(const FixedPoint& units, View<Sums> of_row,
                            double chance_gain) {
  chance_gain_ = chance_gain;
  units_ = units;
  of_row_ = of_row;
}

void Histograms::recycle(Cells cells) {
  if (!cells.empty()) unused_.push_back(std::move(cells));
}

double Histograms::additions(const Node& node) const {
  return static_cast<double>(units_.rows(node.total)) * table_.cells_per_row;
}

double Histograms::cost(const Node& node) const {
  return additions(node) + static_cast<double>(table_.first_cells.back());
}

// A small node's children are built from their rows in less time than it takes
// to read its histogram back from memory.
void Histograms::keep_if_worthwhile(Node& node) {
  const size_t cells = table_.first_cells.back();
  if (node.allowed.empty() ||
      additions(node) < kLeastKeptPerCell * static_cast<double>(cells)) {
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
  Node* const only = &root;
  if (context_.is_sharded()) pool({&only, 1});
  search_pair(root, nullptr, 0);
}

void Histograms::prepare_children(Cells parent, Node& smaller, Node& larger) {
  // If the larger is not to be split, neither is the smaller.
  if (larger.allowed.empty()) {
    recycle(std::move(parent));
    return;
  }
  larger.inherits = !parent.empty();
  larger.kept = std::move(parent);
  keep_if_worthwhile(smaller);
  if (!larger.inherits) keep_if_worthwhile(larger);
}

void Histograms::search_children(Node& smaller, Node& larger, size_t worker) {
  if (!larger.allowed.empty()) search_pair(smaller, &larger, worker);
}

void Histograms::pool(View<Node*> nodes) {
  const size_t cells = table_.first_cells.back();
  if (nodes.empty() || cells == 0) return;
  pooled_.assign(nodes.size() * cells, {});
  for (size_t i = 0; i < nodes.size(); ++i) {
    Node& node = *nodes[i];
    node.pooled = &pooled_[i * cells];
    if (accumulate_in_pieces(node)) {
      std::swap_ranges(pieces_[0].begin(), pieces_[0].end(), node.pooled);
      continue;
    }
    context_.parallel_for(
        table_.stripes.size(), [&](size_t s, size_t /*worker*/) {
          accumulate(s, node, node.pooled + table_.first_cells[s]);
        });
  }
  context_.pool({}, as_integers(pooled_));
}

void Histograms::accumulate(size_t s, const Node& node, Sums* cells) const {
  for (size_t band = 0; band < rows_.bands(); ++band) {
    table_.stripes[s].accumulate(rows_.rows(node.number, band), of_row_.data(),
                                 cells);
  }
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

void Histograms::start_search(size_t s, const Node& node,
                              Worker& worker) const {
  const size_t cells = table_.stripes[s].cell_count();
  if (worker.cells.size() < cells) {
    worker.cells.resize(cells);
    worker.marks.reserve(cells);
    worker.running.resize(cells + GainSearch::kPadding);
  }
  worker.searches[node.side()].start_node(
      settings_, units_, chance_gain_, node.total, node.seed, context_.avx2());
}

void Histograms::search_column(const Stripe::Member& member, const Node& node,
                               View<Sums> running, View<uint32_t> codes,
                               Worker& worker, GainSplit* found) const {
  if (node.allowed.empty() || node.allowed[member.column] == 0) return;
  worker.searches[node.side()].search(table_.columns[member.column],
                                      member.column, running, codes,
                                      found[node.side()]);
}

// Builds a node's histogram of stripe s from its rows, and searches it.
void Histograms::search_rows(size_t s, Node& node, Node* heir, Worker& worker,
                             GainSplit* found) const {
  start_search(s, node, worker);
  if (node.pooled != nullptr) {
    Sums* cells = node.pooled + table_.first_cells[s];
    search_cells(s, cells, node, heir, worker, found);
    return;
  }
  const auto cells = static_cast<double>(table_.first_cells.back());
  if (heir == nullptr && node.kept.empty() &&
      additions(node) < kMostMarkedPerCell * cells) {
    search_marked(s, node, worker, found);
    return;
  }
  accumulate(s, node, worker.cells.data());
  search_cells(s, worker.cells.data(), node, heir, worker, found);
}

void Histograms::search_marked(size_t s, const Node& node, Worker& worker,
                               GainSplit* found) const {
  const Stripe& stripe = table_.stripes[s];
  for (size_t band = 0; band < rows_.bands(); ++band) {
    const View<uint32_t> rows = rows_.rows(node.number, band);
    if (rows.empty()) continue;
    stripe.accumulate(rows, of_row_.data(), worker.cells.data(), worker.marks);
  }
  uint32_t* marked =
      worker.marks.take(stripe.cell_count(), context_.avx2()).data();
  Sums* running = worker.running.data();
  for (const Stripe::Member& member : stripe.members()) {
    const size_t count = member.take_marked_sums(worker.cells.data(), marked,
                                                 node.total, running);
    search_column(member, node, {running, count}, {marked, count}, worker,
                  found);
    marked += count;
  }
}

// Empties the `cells` of a node in stripe s, and searches it and the sibling,
// if any, that is `heir` to their parent's. A column at a time stays in cache.
void Histograms::search_cells(size_t s, Sums* cells, Node& node, Node* heir,
                              Worker& worker, GainSplit* found) const {
  if (heir != nullptr) start_search(s, *heir, worker);
  for (const Stripe::Member& member : table_.stripes[s].members()) {
    const size_t first = table_.first_cells[s] + member.first_cell;
    Sums* running =
        node.kept.empty() ? worker.running.data() : &node.kept[first];
    member.take_running_sums(cells, node.total, running);
    search_column(member, node, {running, member.cells}, {}, worker, found);
    if (heir == nullptr) continue;
    Sums* rest = &heir->kept[first];
#pragma GCC unroll 4
    for (size_t i = 0; i < member.cells; ++i) rest[i] = rest[i] - running[i];
    search_column(member, *heir, {rest, member.cells}, {}, worker, found);
  }
}

void Histograms::search_pair(Node& first, Node* second, size_t worker) {
  Node* heir = second != nullptr && second->inherits ? second : nullptr;
  const bool needs_first = heir != nullptr || !first.allowed.empty();
  const bool in_pieces =
      needs_first && first.pooled == nullptr && accumulate_in_pieces(first);
  std::vector<GainSplit>& found = workers_[worker].found;
  found.resize(2 * table_.stripes.size());
  for (GainSplit& split : found) split.gain = Split::kNoGain;
  context_.parallel_for(table_.stripes.size(), [&](size_t s, size_t helper) {
    // Either this is the only search and has helpers, or it has none.
    Worker& scratch = workers_[std::max(worker, helper)];
    if (in_pieces) {
      start_search(s, first, scratch);
      search_cells(s, &pieces_[0][table_.first_cells[s]], first, heir, scratch,
                   &found[2 * s]);
    } else if (needs_first) {
      search_rows(s, first, heir, scratch, &found[2 * s]);
    }
    if (second != heir) {
      search_rows(s, *second, nullptr, scratch, &found[2 * s]);
    }
  });
  for (Node* node : {&first, second}) {
    for (size_t s = 0; node != nullptr && s < table_.stripes.size(); ++s) {
      const GainSplit& split = found[2 * s + node->side()];
      if (split.beats(node->best)) node->best = split;
    }
  }
}

}  // namespace copse
