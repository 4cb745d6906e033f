#include "boost/histogram_builder.h"

#include <algorithm>
#include <utility>

namespace copse {
namespace {

constexpr size_t kMaxCacheBytes = size_t{1} << 28;
// Dividing the rows among threads must save more than the merging costs.
constexpr double kMinAdditionsPerCell = 4;
// Below this, it pays to flag the cells in use and skip the rest.
constexpr double kMaxSparseAdditionsPerCell = 1;
constexpr double kMinCachedAdditionsPerCell = 3;
constexpr double kMinSharedAdditions = 16384;
constexpr size_t kMinMergedCells = 8192;

}  // namespace

HistogramBuilder::HistogramBuilder(const GroupedTable& table,
                                   const RowPartition& rows,
                                   const RowSums& sums,
                                   const BoostedTreeSettings& settings,
                                   Context& context)
    : table_(table),
      rows_(rows),
      sums_(sums),
      settings_(settings),
      context_(context),
      workers_(context.threads()) {}

void HistogramBuilder::recycle(Cells cells) {
  if (!cells.empty()) unused_.push_back(std::move(cells));
}

double HistogramBuilder::additions(const Node& node) const {
  return static_cast<double>(sums_.units().rows(node.total)) *
         table_.cells_per_row;
}

double HistogramBuilder::cost(const Node& node) const {
  return additions(node) + static_cast<double>(table_.first_cells.back());
}

// A small node is not cached, since building both children from their rows is
// quicker than reading its histogram back from memory.
void HistogramBuilder::cache_if_worthwhile(Node& node) {
  const size_t cells = table_.first_cells.back();
  if (node.allowed.empty() ||
      additions(node) <
          kMinCachedAdditionsPerCell * static_cast<double>(cells)) {
    return;
  }
  if (!unused_.empty()) {
    node.cached = std::move(unused_.back());
    unused_.pop_back();
  } else if (allocated_ < 2 ||
             (allocated_ + 1) * cells * sizeof(GradientSum) <= kMaxCacheBytes) {
    node.cached.resize(cells);
    ++allocated_;
  }
}

void HistogramBuilder::search_root(Node& root) {
  if (root.allowed.empty()) return;
  cache_if_worthwhile(root);
  Node* const only = &root;
  if (context_.is_sharded()) accumulate_over_shards({&only, 1});
  search_pair(root, nullptr, 0);
}

void HistogramBuilder::prepare_children(Cells parent, Node& smaller,
                                        Node& larger) {
  // If the larger is not to be split, neither is the smaller.
  if (larger.allowed.empty()) {
    recycle(std::move(parent));
    return;
  }
  larger.by_subtraction = !parent.empty();
  larger.cached = std::move(parent);
  cache_if_worthwhile(smaller);
  if (!larger.by_subtraction) cache_if_worthwhile(larger);
}

void HistogramBuilder::search_children(Node& smaller, Node& larger,
                                       size_t worker) {
  if (!larger.allowed.empty()) search_pair(smaller, &larger, worker);
}

void HistogramBuilder::accumulate_over_shards(View<Node*> nodes) {
  const size_t cells = table_.first_cells.back();
  if (nodes.empty() || cells == 0) return;
  shard_totals_.assign(nodes.size() * cells, {});
  for (size_t i = 0; i < nodes.size(); ++i) {
    Node& node = *nodes[i];
    node.shard_totals = &shard_totals_[i * cells];
    if (accumulate_row_parallel(node)) {
      std::swap_ranges(partials_[0].begin(), partials_[0].end(),
                       node.shard_totals);
      continue;
    }
    context_.parallel_for(table_.groups.size(), [&](size_t g, size_t worker) {
      table_.groups[g].accumulate(rows_.rows(node.number), sums_,
                                  workers_[worker].bundled,
                                  node.shard_totals + table_.first_cells[g]);
    });
  }
  context_.sum_over_shards({}, as_integers(shard_totals_));
}

// Returns whether this was worthwhile. If so, the cells are in partials_[0].
bool HistogramBuilder::accumulate_row_parallel(const Node& node) {
  const size_t cells = table_.first_cells.back();
  const auto worthwhile = static_cast<size_t>(
      additions(node) / kMinAdditionsPerCell / static_cast<double>(cells + 1));
  const size_t threads = context_.idle_threads() + 1;
  const size_t count = std::min(threads, worthwhile);
  if (count < 2 || table_.groups.size() >= 2 * count ||
      additions(node) < kMinSharedAdditions) {
    return false;
  }
  if (partials_.size() < count) partials_.resize(count, Cells(cells));
  context_.parallel_for(count, [&](size_t partial, size_t worker) {
    const NodeRows rows = rows_.rows(node.number).share(partial, count);
    for (size_t g = 0; g < table_.groups.size(); ++g) {
      table_.groups[g].accumulate(rows, sums_, workers_[worker].bundled,
                                  &partials_[partial][table_.first_cells[g]]);
    }
  });
  const size_t block_cells = kMinMergedCells / (count - 1) + 1;
  context_.for_blocks(cells, block_cells, [&](size_t from, size_t to) {
    GradientSum* merged = partials_[0].data();
    for (size_t partial = 1; partial < count; ++partial) {
      GradientSum* part = partials_[partial].data();
      for (size_t i = from; i < to; ++i) {
        merged[i] += std::exchange(part[i], {});
      }
    }
  });
  return true;
}

void HistogramBuilder::start_search(size_t g, const Node& node,
                                    Worker& worker) const {
  const size_t cells = table_.groups[g].cell_count();
  if (worker.cells.size() < cells) {
    worker.cells.resize(cells);
    worker.used.reserve(cells);
    worker.running.resize(cells + SplitFinder::kPadding);
  }
  worker.finders[node.side()].start_node(settings_, sums_.units(),
                                         sums_.chance_gain(), node.total,
                                         node.seed, context_.avx2());
}

void HistogramBuilder::search_column(const ColumnGroup::Member& member,
                                     const Node& node,
                                     View<GradientSum> running,
                                     View<uint32_t> codes, Worker& worker,
                                     SplitInfo* found) const {
  if (node.allowed.empty() || node.allowed[member.column] == 0) return;
  worker.finders[node.side()].search(table_.columns[member.column],
                                     member.column, running, codes,
                                     found[node.side()]);
}

// Builds a node's histogram of group g from its rows, and searches it.
void HistogramBuilder::search_rows(size_t g, Node& node, Node* larger_sibling,
                                   Worker& worker, SplitInfo* found) const {
  start_search(g, node, worker);
  if (node.shard_totals != nullptr) {
    GradientSum* cells = node.shard_totals + table_.first_cells[g];
    search_cells(g, cells, node, larger_sibling, worker, found);
    return;
  }
  const auto cells = static_cast<double>(table_.first_cells.back());
  if (larger_sibling == nullptr && node.cached.empty() &&
      additions(node) < kMaxSparseAdditionsPerCell * cells) {
    search_used_cells(g, node, worker, found);
    return;
  }
  table_.groups[g].accumulate(rows_.rows(node.number), sums_, worker.bundled,
                              worker.cells.data());
  search_cells(g, worker.cells.data(), node, larger_sibling, worker, found);
}

void HistogramBuilder::search_used_cells(size_t g, const Node& node,
                                         Worker& worker,
                                         SplitInfo* found) const {
  const ColumnGroup& group = table_.groups[g];
  group.accumulate(rows_.rows(node.number), sums_, worker.cells.data(),
                   worker.used);
  uint32_t* used = worker.used.take(group.cell_count(), context_.avx2()).data();
  GradientSum* running = worker.running.data();
  for (const ColumnGroup::Member& member : group.members()) {
    const size_t count =
        member.take_used_sums(worker.cells.data(), used, node.total, running);
    search_column(member, node, {running, count}, {used, count}, worker, found);
    used += count;
  }
}

// Searches and zeroes a node's `cells` in group g. The larger sibling, if any,
// is found by subtraction and searched too, while each column is in the cache.
void HistogramBuilder::search_cells(size_t g, GradientSum* cells, Node& node,
                                    Node* larger_sibling, Worker& worker,
                                    SplitInfo* found) const {
  if (larger_sibling != nullptr) start_search(g, *larger_sibling, worker);
  for (const ColumnGroup::Member& member : table_.groups[g].members()) {
    const size_t first = table_.first_cells[g] + member.first_cell;
    GradientSum* running =
        node.cached.empty() ? worker.running.data() : &node.cached[first];
    member.take_running_sums(cells, node.total, running);
    search_column(member, node, {running, member.cells}, {}, worker, found);
    if (larger_sibling == nullptr) continue;
    GradientSum* rest = &larger_sibling->cached[first];
#pragma GCC unroll 4
    for (size_t i = 0; i < member.cells; ++i) rest[i] = rest[i] - running[i];
    search_column(member, *larger_sibling, {rest, member.cells}, {}, worker,
                  found);
  }
}

void HistogramBuilder::search_pair(Node& first, Node* second, size_t worker) {
  Node* larger_sibling =
      second != nullptr && second->by_subtraction ? second : nullptr;
  const bool needs_first = larger_sibling != nullptr || !first.allowed.empty();
  const bool row_parallel = needs_first && first.shard_totals == nullptr &&
                            accumulate_row_parallel(first);
  std::vector<SplitInfo>& found = workers_[worker].found;
  found.resize(2 * table_.groups.size());
  for (SplitInfo& split : found) split.gain = Split::kNoGain;
  context_.parallel_for(
      table_.groups.size(), [&](size_t g, size_t inner_worker) {
        // Threads take nodes or groups, never both, so one of these is 0.
        Worker& scratch = workers_[std::max(worker, inner_worker)];
        if (row_parallel) {
          start_search(g, first, scratch);
          search_cells(g, &partials_[0][table_.first_cells[g]], first,
                       larger_sibling, scratch, &found[2 * g]);
        } else if (needs_first) {
          search_rows(g, first, larger_sibling, scratch, &found[2 * g]);
        }
        if (second != larger_sibling) {
          search_rows(g, *second, nullptr, scratch, &found[2 * g]);
        }
      });
  for (Node* node : {&first, second}) {
    for (size_t g = 0; node != nullptr && g < table_.groups.size(); ++g) {
      const SplitInfo& split = found[2 * g + node->side()];
      if (split.beats(node->best)) node->best = split;
    }
  }
}

}  // namespace copse
