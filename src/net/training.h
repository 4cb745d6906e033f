#ifndef COPSE_NET_TRAINING_H_
#define COPSE_NET_TRAINING_H_

#include <vector>

#include "base/context.h"
#include "base/span.h"
#include "data/response.h"
#include "data/table.h"
#include "net/shape.h"
#include "net/trainee.h"

namespace copse {

struct NetRows {
  Table table;
  Response response;
};

// The `validation` may have no rows.
struct NetFold {
  NetRows training;
  NetRows validation;
};

struct NetPlan {
  std::vector<NetFold> folds;
  size_t nets_per_fold = 1;
  uint32_t seed = 0;
  // The time limit.
  double seconds = 0;
};

struct NetFit {
  // Fold by fold, as they were after the best epoch.
  std::vector<std::vector<float>> nets;
  // Each fold's validation scores by then, a column for each output.
  std::vector<std::vector<double>> scores;
  // The mean squared error of all validation scores, after each epoch.
  std::vector<double> curve;
  size_t epochs = 0;
};

// Trains all the nets in step, each on a thread of its own. They stop together,
// by the error of each fold's mean prediction.
NetFit train_nets(const NetShape& shape, const NetSettings& settings,
                  const NetPlan& plan, Context& context);

}  // namespace copse

#endif  // COPSE_NET_TRAINING_H_
