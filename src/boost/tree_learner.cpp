#include "boost/tree_learner.h"

#include <algorithm>

#include "base/random.h"
#include "boost/leaf_values.h"

namespace copse {
namespace {

// The low streams of a round's seed belong to its trees' nodes.
constexpr uint64_t kFirstRowStream = uint64_t{1} << 32;

// The rows below `count` that are not among the ascending `rows`.
void list_others(View<uint32_t> rows, size_t count,
                 std::vector<uint32_t>& others) {
  others.resize(count + 1);
  size_t passed = 0;
  for (uint32_t row = 0; row < count; ++row) {
    others[row - passed] = row;
    passed += passed < rows.size() && rows[passed] == row ? 1 : 0;
  }
  others.resize(count - rows.size());
}

}  // namespace

TreeLearner::Worker::Worker(const Round& round, const TreeLearner& learner,
                            Context& context)
    : sums(round.training.table.rows, round.training.response.weights, context),
      grower(learner.table_.grouped(), learner.settings_, sums, context) {}

TreeLearner::TreeLearner(const BoostedTable& table,
                         const BoostedTreeSettings& settings,
                         std::vector<Tree>& trees, size_t threads)
    : table_(table),
      settings_(settings),
      random_cuts_(settings.random_cuts),
      targets_(settings.vector_leaves),
      workers_(threads),
      trees_(trees) {}

void TreeLearner::add_round(const Round& round, Context& context) {
  const size_t count = settings_.trees_per_round(round.loss.outputs());
  const size_t first = trees_.size();
  trees_.resize(first + count);
  settings_.random_cuts =
      random_cuts_ || round.number < settings_.random_rounds;
  const auto grow_one = [&](size_t number, size_t thread) {
    std::unique_ptr<Worker>& worker = workers_[thread];
    if (!worker) worker = std::make_unique<Worker>(round, *this, context);
    Tree& tree = trees_[first + number] = grow(round, number, *worker, context);
    table_.add_to_validation(tree, 1, round.validation.scores, context);
  };
  // With enough outputs, a tree for each thread is the best division of work.
  context.parallel_for_if(
      count >= 2 * context.threads() && !context.is_sharded(), count, grow_one);
}

Tree TreeLearner::grow(const Round& round, size_t number, Worker& worker,
                       Context& context) const {
  const size_t rows = round.training.table.rows;
  const RoundSample& sample = round.sample;
  worker.sums.start_tree(targets_.derivatives(round, number),
                         targets_.magnitudes(number));
  const bool by_gradient = worker.sums.can_draw(settings_.gradient_share);
  if (by_gradient) {
    worker.sums.draw_by_gradient(settings_.gradient_share,
                                 Random(sample.seed, kFirstRowStream + number));
  } else {
    worker.sums.take(sample.drawn_rows);
  }
  const CodedRows* coded = worker.sums.rows().size() < rows &&
                                   settings_.max_leaves <= kMaxBatchLeaves
                               ? table_.coded()
                               : nullptr;
  View<uint32_t> other_rows;
  if (coded == nullptr) {
    if (by_gradient) list_others(worker.sums.rows(), rows, worker.other_rows);
    other_rows = by_gradient ? worker.other_rows : sample.other_rows;
  }

  const bool weighted = by_gradient || !round.training.response.weights.empty();
  GrowingTree& growing = worker.grower.grow(
      other_rows, sample.has_column, weighted, Random(sample.seed, number));
  Tree tree;
  std::vector<size_t> leaf_nodes;
  growing.write(tree, [&](size_t node) { leaf_nodes.push_back(node); });

  worker.leaves.resize(rows);
  if (coded == nullptr) {
    worker.grower.find_leaves(leaf_nodes, worker.leaves);
  } else {
    coded->find_leaves(
        view_of(tree), context, [&](size_t first_row, View<uint8_t> leaves) {
          std::copy(leaves.begin(), leaves.end(), &worker.leaves[first_row]);
        });
  }
  fit_leaves(round, settings_, {growing, leaf_nodes, worker.leaves}, number,
             settings_.vector_leaves ? round.loss.outputs() : number + 1, tree,
             context);
  return tree;
}

}  // namespace copse
