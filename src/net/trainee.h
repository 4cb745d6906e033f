#ifndef COPSE_NET_TRAINEE_H_
#define COPSE_NET_TRAINEE_H_

#include <vector>

#include "base/random.h"
#include "base/span.h"
#include "data/response.h"
#include "net/pass.h"
#include "net/shape.h"

namespace copse {

struct NetSettings {
  // The embeddings to start from, as they lie among the parameters.
  View<double> start;
  size_t epochs = 0;
  size_t batch_rows = 0;
  double learning_rate = 0;
  double dropout = 0;
};

// One net while it learns, by AdamW.
//
// An embedding is its start plus a learnt change, times a scale for each input.
// A number's change is the sum of the steps from its middle knot outwards, so
// that what it learns at one knot carries on to those beyond.
class Trainee {
 public:
  Trainee(const NetShape& shape, const NetSettings& settings, Random random,
          bool avx2);

  // Makes a number's predictions start at the mean of the rows that it learns.
  void start_at_mean(const Response& response);

  // The gradient of the rows' weighted loss, times `factor`.
  View<float> find_gradient(const float* positions, View<uint32_t> rows,
                            const Response& response, double factor);
  // Takes a step down that gradient, with this share of the training `done`.
  void step(double done);

  // The net with its parameters averaged over the latest steps.
  std::vector<float> finished() const;

  std::vector<float>& parameters() { return parameters_; }
  Random& random() { return random_; }

 private:
  // Writes the embeddings without their scales, and with them.
  void build_vectors(const std::vector<float>& parameters, float* unscaled,
                     float* vectors) const;

  const NetShape& shape_;
  const NetSettings& settings_;
  Random random_;
  bool avx2_;
  Pass pass_;
  std::vector<float> parameters_;
  std::vector<float> gradient_;
  std::vector<float> means_;
  std::vector<float> squares_;
  std::vector<float> averages_;
  std::vector<float> unscaled_;
  std::vector<float> vectors_;
  size_t steps_ = 0;
};

}  // namespace copse

#endif  // COPSE_NET_TRAINEE_H_
