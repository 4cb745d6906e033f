#include "predict/program.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace copse {
namespace {

using Step = Program::Step;

// More would not stay in the cache, and are quicker in their saved form.
constexpr size_t kMaxFlatSplits = size_t{1} << 18;

template <class Function>
double on_two(const Step& step, const double* values) {
  const double a = values[step.args[0]];
  const double b = values[step.args[1]];
  return std::isunordered(a, b) ? kMissing
                                : static_cast<double>(Function()(a, b));
}

double first_of(const Step& step, const double* values) {
  return values[step.args[0]];
}

double either_of(const Step& step, const double* values) {
  const double condition = first_of(step, values);
  return std::isnan(condition) ? kMissing
                               : values[step.args[condition == 1 ? 1 : 2]];
}

double total_of(const Step& step, const double* values) {
  double sum = 0;
  for (const size_t arg : step.args) sum += values[arg];
  return sum;
}

double interval_of(const Step& step, const double* values) {
  const double x = first_of(step, values);
  const View<double> cuts = step.numbers;
  const auto passed =
      std::upper_bound(cuts.begin(), cuts.end(), x) - cuts.begin();
  return std::isnan(x) ? kMissing : static_cast<double>(passed + 1);
}

double looked_up(const Step& step, const double* values) {
  const double place = first_of(step, values);
  return place >= 1 && place <= static_cast<double>(step.numbers.size())
             ? step.numbers[static_cast<size_t>(place) - 1]
             : kMissing;
}

}  // namespace

void Program::add(const std::string& op, Step step) {
  using In = const Step&;
  using Values = const double*;
  static const std::map<std::string, Operation> operations{
      {"input", nullptr},
      {"constant", [](In in, Values) { return in.numbers[0]; }},
      {"+", on_two<std::plus<>>},
      {"-", on_two<std::minus<>>},
      {"*", on_two<std::multiplies<>>},
      {"/", on_two<std::divides<>>},
      {"<", on_two<std::less<>>},
      {"<=", on_two<std::less_equal<>>},
      {"==", on_two<std::equal_to<>>},
      {"if", either_of},
      {"missing",
       [](In in, Values x) { return std::isnan(first_of(in, x)) ? 1.0 : 0.0; }},
      {"exp", [](In in, Values x) { return std::exp(first_of(in, x)); }},
      {"log", [](In in, Values x) { return std::log(first_of(in, x)); }},
      {"sqrt", [](In in, Values x) { return std::sqrt(first_of(in, x)); }},
      {"floor", [](In in, Values x) { return std::floor(first_of(in, x)); }},
      {"abs", [](In in, Values x) { return std::abs(first_of(in, x)); }},
      {"sum", total_of},
      {"interval", interval_of},
      {"lookup", looked_up},
      // run() adds the trees to this start.
      {"trees", first_of}};
  operations_.push_back(operations.at(op));
  steps_.push_back(std::move(step));
}

void Program::add_trees(Trees trees) {
  Table table{1, {}};
  const std::vector<size_t>& args = steps_.back().args;
  for (size_t j = 1; j < args.size(); ++j) {
    Column& column = table.columns.emplace_back();
    column.reals = {&values_[args[j]], 1};
    column.levels = static_cast<uint32_t>(trees.levels[j - 1]);
  }
  size_t splits = 0;
  for (const TreeView& tree : trees.trees) splits += tree.split_count();
  Sum sum{steps_.size() - trees.outputs, std::move(trees), std::move(table)};
  if (splits > 0 && splits <= kMaxFlatSplits &&
      FlatWalker::can_take(sum.table)) {
    sum.walker.emplace().keep(sum.trees.trees, sum.table);
  }
  sums_.push_back(std::move(sum));
}

void Program::add_sum(Sum& sum, Context& context) {
  const Trees& own = sum.trees;
  const Ensemble ensemble{own.trees, own.outputs, own.reading, own.factors};
  const Span<double> sums(&values_[sum.first_step], own.outputs);
  if (!sum.walker) return copse::add_trees(ensemble, sum.table, sums, context);
  leaves_.resize(own.trees.size());
  finished_.resize(own.trees.size() + 1);
  sum.walker->find_leaves_in_kept(sum.table, finished_.data());
  for (size_t i = 0; i < leaves_.size(); ++i) {
    leaves_[finished_[i].row] = finished_[i].leaf();
  }
  add_leaves(ensemble, leaves_, sums);
}

void Program::run(Context& context) {
  auto sum = sums_.begin();
  for (size_t i = 0; i < steps_.size(); ++i) {
    if (operations_[i] != nullptr) {
      values_[i] = operations_[i](steps_[i], values_.data());
    }
    if (sum != sums_.end() && i + 1 >= sum->first_step + sum->trees.outputs) {
      add_sum(*sum++, context);
    }
  }
}

}  // namespace copse
