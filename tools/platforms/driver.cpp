// Fits and predicts with the core alone, and prints a hash of the bits of each
// result, so that platforms can be compared. See check-platforms.sh.

#include <cmath>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "base/random.h"
#include "boost/adaboost.h"
#include "boost/config_blend.h"
#include "explain/shap.h"
#include "forest/forest.h"
#include "kernels/vectors.h"
#include "linear/linear_model.h"
#include "linear/neighbors.h"
#include "net/training.h"
#include "predict/predict.h"

using namespace copse;

namespace {

constexpr size_t kRows = 6001;

// For results that pass through a library that is not the same everywhere.
double to_7_places(double value) { return std::round(value * 1e7) / 1e7 + 0; }

void report(const std::string& name, View<double> values) {
  // The C library's exp() may differ in the last bit.
  const bool exact = name.find("poisson") == std::string::npos;
  uint64_t hash = 0;
  for (double value : values) {
    if (!exact) value = to_7_places(value);
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    hash = mix_bits(hash + bits);
  }
  std::printf("%s %08x%08x\n", name.c_str(), static_cast<uint32_t>(hash >> 32),
              static_cast<uint32_t>(hash));
}

// Smooth, tied, rare and gappy numbers, and factors of few and many levels.
struct Data {
  Data() : values(6, std::vector<double>(kRows)), signal(kRows) {
    Random random(1, 0);
    for (size_t row = 0; row < kRows; ++row) {
      const double smooth = values[0][row] = random.uniform();
      const double tied = values[1][row] = random.below(7);
      values[2][row] = random.below(20) == 0 ? random.uniform() : 0;
      const bool gap = random.below(5) == 0;
      values[3][row] = gap ? kMissing : random.uniform();
      const uint32_t few = random.below(12);
      const uint32_t many = random.below(150);
      values[4][row] = few + 1;
      values[5][row] = many + 1;
      signal[row] = 3 * smooth * smooth + tied / 6 + (gap ? 1 : 0) +
                    (few + many) % 3 / 2.0 + random.uniform();
    }
    for (const std::vector<double>& column : values) {
      table.columns.emplace_back().reals = column;
    }
    table.columns[4].levels = 12;
    table.columns[5].levels = 150;
  }

  // With no classes, a regression.
  Response response(size_t classes) {
    y = signal;
    for (double& value : y) {
      if (classes > 0) value = static_cast<size_t>(value) % classes;
    }
    const Task task = classes > 0 ? Task::kClassification : Task::kRegression;
    return {task, kRows, 1, y, {}, classes};
  }

  std::vector<std::vector<double>> values;
  std::vector<double> signal;
  std::vector<double> y;
  Table table{kRows, {}};
};

BagPlan bags(size_t count, int32_t rows, bool replace) {
  const int32_t columns = 6;
  return {{kRows, {}, {}, {&rows, 1}, replace},
          {columns, {}, {}, {&columns, 1}, false},
          1,
          count,
          0,
          {}};
}

std::vector<TreeView> views_of(const std::vector<Tree>& trees) {
  std::vector<TreeView> views;
  for (const Tree& tree : trees) views.push_back(view_of(tree));
  return views;
}

// Few rows and many go down trees in different ways.
void report_sums(const std::string& name, const Ensemble& ensemble, Table table,
                 Context& context) {
  for (const size_t rows : {size_t{3}, size_t{40}, kRows}) {
    table.rows = rows;
    std::vector<double> sums(rows * ensemble.outputs);
    add_trees(ensemble, table, sums, context);
    report(name + " on " + std::to_string(rows) + " rows", sums);
  }
}

void check_forest(const std::string& name, const Table& table,
                  const Response& response, Criterion criterion,
                  Context& context) {
  CartSettings settings;
  settings.criterion = criterion;
  settings.mtry = 2;
  settings.random_columns = true;
  const std::vector<Tree> trees =
      grow_forest(bin_table(table, settings.max_bins, context), response,
                  settings, bags(6, kRows, true), {}, context);
  const std::vector<TreeView> views = views_of(trees);
  report_sums(name, {views, response.outputs()}, table, context);
}

void check_booster(const std::string& loss_name, const Table& table,
                   const Response& response, Context& context) {
  std::unique_ptr<Loss> loss =
      make_loss({loss_name, 1, {}}, response, context.avx2());
  const size_t outputs = loss->outputs();
  const BoostedRows rows{table, response, std::vector<double>(kRows * outputs)};
  BoostSettings boosting;
  boosting.rounds = 20;
  std::vector<TreeConfig> configs(1);
  configs[0].step.learning_rate = 0.2;
  configs[0].stopping.patience = kUnlimited;
  configs[0].settings.max_leaves = 40;
  configs[0].settings.min_leaf = 5;
  configs[0].settings.l2 = 1;
  configs[0].folds.push_back(
      {{rows, rows, std::move(loss), bags(boosting.rounds, 5000, false)}});
  const std::vector<double> shares(outputs, 1);
  const BlendedFit fit =
      boost_and_blend(std::move(configs), boosting, shares, context);
  const std::vector<TreeView> views = views_of(fit.trees);
  const std::string name = loss_name + " booster";
  report_sums(name, {views, outputs}, table, context);

  Table some = table;
  some.rows = 50;
  std::vector<int32_t> sources(table.columns.size());
  std::iota(sources.begin(), sources.end(), 0);
  const std::vector<double> factors(views.size(), 1);
  std::vector<double> baseline(1);
  std::vector<double> values(some.rows * sources.size());
  add_shap_values(views, factors, {outputs, LeafReading::kAsIs, shares, true},
                  some, sources, {sources.size(), baseline, values, {}},
                  context);
  report(name + "'s SHAP values", values);
}

void check_adaboost(const Table& table, const Response& response,
                    Context& context) {
  CartSettings settings;
  settings.criterion = Criterion::kGini;
  settings.max_depth = 4;
  const AdaBoostFit fit = adaboost_trees(
      {Algorithm::kSamme, 1, 10}, response,
      bin_table(table, settings.max_bins, context), settings, 1, context);
  const std::vector<TreeView> views = views_of(fit.trees);
  report_sums("AdaBoost",
              {views, response.outputs(), LeafReading::kVote, fit.alphas},
              table, context);
}

void check_linear(const Table& table, const Response& response,
                  Context& context) {
  std::vector<Moments> moments;
  for (const Column& column : table.columns) {
    moments.push_back(moments_of(column, kRows, {}));
  }
  const Features features(table, moments);
  std::vector<double> coefficients =
      fit_linear_model(features, response, 1, true, context).coefficients;
  // Eigen orders its sums to suit the processor's registers and caches.
  for (double& value : coefficients) value = to_7_places(value);
  std::vector<double> scores(kRows * response.outputs());
  linear_scores(features, coefficients, scores, context);
  report("linear model, with its coefficients to 7 places", scores);

  Table some = table;
  some.rows = 200;
  scores.resize(some.rows * response.outputs());
  average_neighbors({table, moments, true}, table, response, some, {5, true},
                    scores, context);
  report("nearest neighbours", scores);
}

void check_net(const Table& table, const Response& response, Context& context) {
  const std::vector<double> knots{0, 0.25, 0.5, 1, 6};
  std::vector<Embedding> embeddings;
  for (const Column& column : table.columns) {
    embeddings.push_back(column.levels > 0 ? Embedding{{}, column.levels, 4}
                                           : Embedding{knots, knots.size(), 3});
  }
  const std::vector<int32_t> units{40, 24,
                                   static_cast<int32_t>(response.outputs())};
  const NetShape shape(embeddings, units);
  std::vector<double> start(shape.first_scale);
  Random random(2, 0);
  for (double& value : start) value = random.uniform();
  const NetRows rows{table, response};
  report("neural net", train_nets(shape, {start, 2, 50, 0.004, 0.1},
                                  {{{rows, rows}}, 2, 1, 1e9}, context)
                           .scores[0]);
}

}  // namespace

// With an argument, it does not use AVX2.
int main(int count, char** /*arguments*/) {
  Context context(2, count == 1 && processor_has_avx2(), [](double) {});
  Data data;
  const Table& table = data.table;
  check_forest("regression forest", table, data.response(0),
               Criterion::kSquaredError, context);
  check_forest("Gini forest", table, data.response(4), Criterion::kGini,
               context);
  check_forest("entropy forest", table, data.response(2), Criterion::kEntropy,
               context);
  for (const char* loss : {"squared", "absolute", "poisson"}) {
    check_booster(loss, table, data.response(0), context);
  }
  check_booster("logistic", table, data.response(2), context);
  check_booster("softmax", table, data.response(4), context);
  check_adaboost(table, data.response(4), context);
  check_linear(table, data.response(0), context);
  check_net(table, data.response(4), context);
}
