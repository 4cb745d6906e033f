#include "predict/program.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace copse {
namespace {

using Step = Program::Step;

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
  sums_.push_back(
      {steps_.size() - trees.outputs, std::move(trees), std::move(table)});
}

void Program::run(Context& context) {
  auto sum = sums_.begin();
  for (size_t i = 0; i < steps_.size(); ++i) {
    if (operations_[i] != nullptr) {
      values_[i] = operations_[i](steps_[i], values_.data());
    }
    if (sum == sums_.end() || i + 1 < sum->first_step + sum->trees.outputs) {
      continue;
    }
    const Trees& own = sum->trees;
    copse::add_trees({own.trees, own.outputs, own.reading, own.factors},
                     sum->table, {&values_[sum->first_step], own.outputs},
                     context);
    ++sum;
  }
}

}  // namespace copse
