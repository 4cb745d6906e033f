#include "net/pass.h"

#include <algorithm>
#include <numeric>

#include "kernels/dense.h"
#include "kernels/exponential.h"

namespace copse {
namespace {

constexpr uint32_t kFactorPlaces = 4096;

}  // namespace

Pass::Pass(const NetShape& shape, bool avx2)
    : shape_(shape),
      avx2_(avx2),
      values_(shape.layers.size() + 1),
      slopes_(shape.layers.size()) {}

void Pass::drop_units(double share, Random random) {
  size_t most = 0;
  for (const Layer& layer : shape_.layers) most = std::max(most, layer.units);
  factors_.resize(kFactorPlaces + most);
  for (float& factor : factors_) {
    factor = random.uniform() < share ? 0 : static_cast<float>(1 / (1 - share));
  }
  random_ = random;
}

template <class Visit>
void Pass::for_each_value(const float* positions, View<uint32_t> rows,
                          std::vector<float>& inputs, Visit visit) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    const float* position = positions + rows[i] * shape_.embeddings.size();
    float* of_row = &inputs[i * shape_.layers[0].inputs];
    for (const Embedding& embedding : shape_.embeddings) {
      const auto lower = static_cast<int32_t>(*position);
      visit(embedding.width, embedding.first + lower * embedding.width,
            *position++ - static_cast<float>(lower),
            of_row + embedding.first_input);
    }
  }
}

View<double> Pass::forward(const float* vectors, const float* parameters,
                           const float* positions, View<uint32_t> rows,
                           bool training) {
  const size_t count = round_up(rows.size(), kRowStep);
  values_[0].assign(count * shape_.layers[0].inputs, 0);
  for_each_value(positions, rows, values_[0],
                 [=](size_t width, size_t first, float share, float* inputs) {
                   const float* low = vectors + first;
                   const float* high = share > 0 ? low + width : low;
                   for (size_t d = 0; d < width; ++d) {
                     inputs[d] = low[d] + share * (high[d] - low[d]);
                   }
                 });
  for (size_t l = 0; l < shape_.layers.size(); ++l) {
    const Layer& layer = shape_.layers[l];
    std::vector<float>& units = values_[l + 1];
    units.resize(count * layer.units);
    multiply({values_[l].data(), count, layer.inputs},
             {parameters + layer.first, layer.inputs, layer.units},
             parameters + layer.first_bias(), units.data(), avx2_);
    if (l + 1 == shape_.layers.size()) break;
    if (!training) {
      activate(units, nullptr, nullptr, avx2_);
      continue;
    }
    slopes_[l].resize(units.size());
    for (size_t first = 0; first < units.size(); first += layer.units) {
      activate({&units[first], layer.units},
               &factors_[random_.below(kFactorPlaces)], &slopes_[l][first],
               avx2_);
    }
  }
  find_scores(rows.size());
  return scores_;
}

void Pass::find_scores(size_t rows) {
  // Smaller probabilities would give subnormal errors, which are slow.
  constexpr double kLeastLogit = -25;
  const size_t outputs = shape_.outputs();
  scores_.resize(rows * outputs);
  for (size_t i = 0; i < rows; ++i) {
    const float* own = &values_.back()[i * shape_.layers.back().units];
    const double top = *std::max_element(own, own + outputs);
    for (size_t k = 0; k < outputs; ++k) {
      scores_[i * outputs + k] =
          outputs > 1 ? std::max(own[k] - top, kLeastLogit) : own[k];
    }
  }
  if (outputs == 1) return;
  exponentiate(scores_, avx2_);
  for (size_t i = 0; i < rows; ++i) {
    const Span<double> odds(&scores_[i * outputs], outputs);
    const double sum = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (double& one : odds) one /= sum;
  }
}

void Pass::backward(const float* parameters, const float* positions,
                    View<uint32_t> rows, const Response& response,
                    double factor, Span<float> gradient) {
  const size_t count = round_up(rows.size(), kRowStep);
  const size_t outputs = shape_.outputs();
  errors_.assign(values_.back().size(), 0);
  for (size_t i = 0; i < rows.size(); ++i) {
    double* errors = &scores_[i * outputs];
    response.add_target(rows[i], -1, errors, 1);
    for (size_t k = 0; k < outputs; ++k) {
      errors_[i * shape_.layers.back().units + k] =
          static_cast<float>(errors[k] * factor * response.weight(rows[i]));
    }
  }
  for (size_t l = shape_.layers.size(); l-- > 0;) {
    const Layer& layer = shape_.layers[l];
    finish_errors(errors_, slopes_[l].empty() ? nullptr : slopes_[l].data(),
                  gradient.slice(layer.first_bias(), layer.end()), avx2_);
    const FloatMatrix errors(errors_.data(), count, layer.units);
    multiply(FloatMatrix(values_[l].data(), count, layer.inputs).transposed(),
             errors, nullptr, &gradient[layer.first], avx2_);
    earlier_errors_.resize(count * layer.inputs);
    multiply(errors,
             FloatMatrix(parameters + layer.first, layer.inputs, layer.units)
                 .transposed(),
             nullptr, earlier_errors_.data(), avx2_);
    errors_.swap(earlier_errors_);
  }
  std::fill_n(gradient.begin(), shape_.first_scale, 0.0F);
  for_each_value(
      positions, rows, errors_,
      [=](size_t width, size_t first, float share, const float* errors) {
        float* low = &gradient[first];
        for (size_t d = 0; d < width; ++d) {
          low[d] += (1 - share) * errors[d];
        }
        for (size_t d = 0; share > 0 && d < width; ++d) {
          low[width + d] += share * errors[d];
        }
      });
}

void add_net_scores(const NetShape& shape, View<float> parameters, double share,
                    const Table& table, Span<double> scores, Context& context) {
  constexpr size_t kBatchRows = 128;
  context.for_blocks(table.rows, kBatchRows, [&](size_t from, size_t to) {
    std::vector<float> positions((to - from) * table.columns.size());
    shape.find_positions(table, from, to, positions.data());
    std::vector<uint32_t> rows(to - from);
    std::iota(rows.begin(), rows.end(), 0);
    Pass pass(shape, context.avx2());
    const View<double> own = pass.forward(parameters.data(), parameters.data(),
                                          positions.data(), rows, false);
    for (size_t i = 0; i < own.size(); ++i) {
      scores[i % shape.outputs() * table.rows + from + i / shape.outputs()] +=
          share * own[i];
    }
  });
}

}  // namespace copse
