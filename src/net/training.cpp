#include "net/training.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <memory>
#include <numeric>

#include "base/damage.h"
#include "net/pass.h"

namespace copse {
namespace {

using Clock = std::chrono::steady_clock;

class Training {
 public:
  Training(const NetShape& shape, const NetSettings& settings,
           const NetPlan& plan, Context& context)
      : shape_(shape),
        settings_(settings),
        plan_(plan),
        context_(context),
        positions_(plan.folds.size()),
        trainees_(plan.folds.size() * plan.nets_per_fold) {
    const size_t columns = shape.embeddings.size();
    for (size_t k = 0; k < plan.folds.size(); ++k) {
      const Table& table = plan.folds[k].training.table;
      positions_[k].resize(table.rows * columns);
      context.for_blocks(table.rows, 512, [&](size_t from, size_t to) {
        shape.find_positions(table, from, to, &positions_[k][from * columns]);
      });
    }
    context.parallel_for(trainees_.size(), [&](size_t n, size_t /*worker*/) {
      trainees_[n] = std::make_unique<Trainee>(
          shape, settings, Random(plan.seed, n), context.avx2());
      trainees_[n]->start_at_mean(
          plan.folds[n / plan.nets_per_fold].training.response);
    });
  }

  bool is_out_of_time() const {
    return Clock::now() - started_ >
           std::chrono::duration<double>(plan_.seconds);
  }

  // Runs one more epoch, or what the time allows of it. Returns all the nets,
  // and their scores, and adds their error to the `curve`.
  NetFit run_epoch(std::vector<double>& curve) {
    NetFit now;
    now.nets.resize(trainees_.size());
    now.scores.resize(plan_.folds.size());
    now.epochs = ++epochs_;
    std::vector<std::vector<double>> scores(trainees_.size());
    context_.parallel_for(trainees_.size(), [&](size_t n, size_t /*worker*/) {
      const size_t k = n / plan_.nets_per_fold;
      learn(*trainees_[n], plan_.folds[k].training.response, positions_[k]);
      now.nets[n] = trainees_[n]->finished();
      const Table& table = plan_.folds[k].validation.table;
      scores[n].resize(table.rows * shape_.outputs());
      add_net_scores(shape_, now.nets[n],
                     1 / static_cast<double>(plan_.nets_per_fold), table,
                     scores[n], context_);
    });
    for (size_t n = 0; n < scores.size(); ++n) {
      std::vector<double>& sums = now.scores[n / plan_.nets_per_fold];
      sums.resize(scores[n].size());
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += scores[n][i];
    }
    if (!plan_.folds[0].validation.table.columns.empty()) {
      curve.push_back(squared_error(now.scores));
    }
    return now;
  }

 private:
  void learn(Trainee& trainee, const Response& response,
             const std::vector<float>& positions) {
    std::vector<uint32_t> order(response.rows);
    std::iota(order.begin(), order.end(), 0);
    trainee.random().shuffle<uint32_t>(order);
    const size_t batches = (order.size() - 1) / settings_.batch_rows + 1;
    for (size_t b = 0; b < batches && !is_out_of_time(); ++b) {
      context_.check();
      const View<uint32_t> rows = View<uint32_t>(order).slice(
          order.size() * b / batches, order.size() * (b + 1) / batches);
      trainee.find_gradient(positions.data(), rows, response,
                            1 / static_cast<double>(rows.size()));
      trainee.step(static_cast<double>((epochs_ - 1) * batches + b) /
                   static_cast<double>(settings_.epochs * batches));
    }
  }

  double squared_error(const std::vector<std::vector<double>>& scores) const {
    double total = 0;
    double weight = 0;
    for (size_t k = 0; k < scores.size(); ++k) {
      const Response& response = plan_.folds[k].validation.response;
      std::vector<double> errors = scores[k];
      for (size_t row = 0; row < response.rows; ++row) {
        response.add_target(row, -1, &errors[row], response.rows);
        for (size_t i = row; i < errors.size(); i += response.rows) {
          total += response.weight(row) * errors[i] * errors[i];
        }
        weight += response.weight(row);
      }
    }
    return total / weight;
  }

  const NetShape& shape_;
  const NetSettings& settings_;
  const NetPlan& plan_;
  Context& context_;
  Clock::time_point started_ = Clock::now();
  std::vector<std::vector<float>> positions_;
  std::vector<std::unique_ptr<Trainee>> trainees_;
  size_t epochs_ = 0;
};

}  // namespace

NetFit train_nets(const NetShape& shape, const NetSettings& settings,
                  const NetPlan& plan, Context& context) {
  require_intact(settings.start.size() <= shape.first_scale &&
                     shape.first_scale < settings.start.size() + 16,
                 "its embeddings do not match its columns");
  Training training(shape, settings, plan, context);
  NetFit best;
  std::vector<double> curve;
  for (size_t epoch = 1; epoch <= settings.epochs; ++epoch) {
    NetFit now = training.run_epoch(curve);
    context.finish_step();
    if (curve.size() < 2 || curve.back() < curve[best.epochs - 1]) {
      best = std::move(now);
    }
    // The later the best epoch, the slower the progress that is worth a wait.
    if (epoch > best.epochs + best.epochs / 2 + settings.epochs / 8 + 1) break;
    if (training.is_out_of_time()) break;
  }
  best.curve = std::move(curve);
  return best;
}

}  // namespace copse
