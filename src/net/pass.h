#ifndef COPSE_NET_PASS_H_
#define COPSE_NET_PASS_H_

#include <vector>

#include "base/context.h"
#include "base/random.h"
#include "base/span.h"
#include "data/response.h"
#include "data/table.h"
#include "net/shape.h"

namespace copse {

// Takes a batch of rows forward through a net, and their errors back. A net
// with several outputs gives class probabilities, and learns by log loss. One
// with a single output learns by half the squared error.
class Pass {
 public:
  Pass(const NetShape& shape, bool avx2);

  // From now on it drops this share of the hidden units, at random.
  void drop_units(double share, Random random);

  // Returns the scores, row by row, of those `rows` of the `positions`. The
  // net's embeddings are read from `vectors`, and not from its `parameters`.
  View<double> forward(const float* vectors, const float* parameters,
                       const float* positions, View<uint32_t> rows,
                       bool training);

  // After forward() in training: writes the gradient of the rows' weighted loss
  // times `factor`, by the vectors and the layers.
  void backward(const float* parameters, const float* positions,
                View<uint32_t> rows, const Response& response, double factor,
                Span<float> gradient);

 private:
  // Calls visit(width, place of the lower vector, the upper's share, inputs).
  template <class Visit>
  void for_each_value(const float* positions, View<uint32_t> rows,
                      std::vector<float>& inputs, Visit visit) const;
  void find_scores(size_t rows);

  const NetShape& shape_;
  bool avx2_;
  // The inputs of each layer, and then the outputs. Also the hidden ones'
  // slopes.
  std::vector<std::vector<float>> values_;
  std::vector<std::vector<float>> slopes_;
  std::vector<float> errors_;
  std::vector<float> earlier_errors_;
  std::vector<double> scores_;
  // A row's units take their dropout factors from a random place in here.
  std::vector<float> factors_;
  Random random_{0, 0};
};

// Adds `share` times a finished net's scores, a column for each output.
void add_net_scores(const NetShape& shape, View<float> parameters, double share,
                    const Table& table, Span<double> scores, Context& context);

}  // namespace copse

#endif  // COPSE_NET_PASS_H_
