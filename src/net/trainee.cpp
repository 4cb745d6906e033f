#include "net/trainee.h"

#include <algorithm>
#include <cmath>

#include "kernels/dense.h"

namespace copse {
namespace {

// Embeddings and scales learn so many times as fast as the layers.
constexpr double kInputPace = 8;

// What a column's parameters are multiplied by. A number's steps add up, so
// each is smaller.
float unit_of(const Embedding& embedding) {
  const size_t steps = std::max<size_t>(embedding.knots.size(), 1);
  return static_cast<float>(kInputPace / std::sqrt(static_cast<double>(steps)));
}

// Calls visit(vector, the one that it adds to) for a number's vectors, as
// places among the parameters. With `outwards`, the latter has been visited by
// then.
template <class Visit>
void for_each_step(const Embedding& embedding, bool outwards, Visit visit) {
  if (embedding.knots.empty()) return;
  const size_t middle = (embedding.vectors - 1) / 2;
  const auto link = [&](size_t own, size_t inner) {
    for (size_t d = embedding.first; d < embedding.first + embedding.width;
         ++d) {
      visit(d + own * embedding.width, d + inner * embedding.width);
    }
  };
  link(embedding.vectors, middle);
  for (size_t i = 1; i < embedding.vectors - middle; ++i) {
    const size_t distance = outwards ? i : embedding.vectors - middle - i;
    link(middle + distance, middle + distance - 1);
    if (distance <= middle) link(middle - distance, middle - distance + 1);
  }
}

// Calls visit(place among the parameters, input) for all its numbers.
template <class Visit>
void for_each_number(const Embedding& embedding, Visit visit) {
  size_t place = embedding.first;
  for (size_t vector = 0; vector <= embedding.vectors; ++vector) {
    for (size_t d = 0; d < embedding.width; ++d) {
      visit(place++, embedding.first_input + d);
    }
  }
}

}  // namespace

Trainee::Trainee(const NetShape& shape, const NetSettings& settings,
                 Random random, bool avx2)
    : shape_(shape),
      settings_(settings),
      random_(random),
      avx2_(avx2),
      pass_(shape, avx2),
      parameters_(shape.size()),
      gradient_(shape.size()),
      means_(shape.size()),
      squares_(shape.size()),
      unscaled_(shape.first_scale),
      vectors_(shape.first_scale) {
  std::fill_n(&parameters_[shape.first_scale], shape.used_inputs, 1.0F);
  size_t inputs = shape.used_inputs;
  for (const Layer& layer : shape.layers) {
    // The outputs start at 0, and each other unit with a variance near 1.
    if (&layer == &shape.layers.back()) break;
    const double bound = std::sqrt(6 / static_cast<double>(inputs + 1));
    for (size_t i = 0; i < inputs; ++i) {
      for (size_t unit = 0; unit < layer.used; ++unit) {
        parameters_[layer.first + i * layer.units + unit] =
            static_cast<float>(bound * (2 * random_.uniform() - 1));
      }
    }
    inputs = layer.used;
  }
  averages_ = parameters_;
  pass_.drop_units(settings.dropout, Random(random_.next(), 0));
}

void Trainee::start_at_mean(const Response& response) {
  if (shape_.outputs() > 1) return;
  double sum = 0;
  for (size_t row = 0; row < response.rows; ++row) {
    response.add_target(row, response.weight(row), &sum, 1);
  }
  const size_t bias = shape_.layers.back().first_bias();
  averages_[bias] = parameters_[bias] =
      static_cast<float>(sum / response.total_weight());
}

void Trainee::build_vectors(const std::vector<float>& parameters,
                            float* unscaled, float* vectors) const {
  const float* scales = &parameters[shape_.first_scale];
  std::copy_n(parameters.begin(), shape_.first_scale, unscaled);
  for (const Embedding& embedding : shape_.embeddings) {
    for_each_step(embedding, true, [=](size_t own, size_t inner) {
      unscaled[own] += unscaled[inner];
    });
    const float unit = unit_of(embedding);
    for_each_number(embedding, [&](size_t i, size_t input) {
      unscaled[i] = unit * unscaled[i] + static_cast<float>(settings_.start[i]);
      vectors[i] = unscaled[i] * scales[input];
    });
  }
}

View<float> Trainee::find_gradient(const float* positions, View<uint32_t> rows,
                                   const Response& response, double factor) {
  build_vectors(parameters_, unscaled_.data(), vectors_.data());
  pass_.forward(vectors_.data(), parameters_.data(), positions, rows, true);
  pass_.backward(parameters_.data(), positions, rows, response, factor,
                 gradient_);
  float* gradient = gradient_.data();
  float* by_scale = gradient + shape_.first_scale;
  const float* scales = &parameters_[shape_.first_scale];
  std::fill_n(by_scale, shape_.used_inputs, 0.0F);
  for (const Embedding& embedding : shape_.embeddings) {
    const float unit = unit_of(embedding);
    for_each_number(embedding, [&](size_t i, size_t input) {
      by_scale[input] += gradient[i] * unscaled_[i];
      gradient[i] *= unit * scales[input];
    });
    for_each_step(embedding, false, [=](size_t own, size_t inner) {
      gradient[inner] += gradient[own];
    });
  }
  return gradient_;
}

void Trainee::step(double done) {
  // The first steps are short, while Adam's averages are still unsure.
  constexpr double kWarmUpSteps = 20;
  constexpr double kLastShareOfRate = 0.2;
  constexpr double kWeightDecay = 0.05;
  // The running average spans about this share of the steps so far.
  constexpr double kAveragedShare = 1.0 / 8;
  const auto steps = static_cast<double>(++steps_);
  const double rate = settings_.learning_rate *
                      std::min(steps / kWarmUpSteps, 1.0) *
                      (1 - done * (1 - kLastShareOfRate));
  const auto update = [&](size_t from, size_t to, double pace) {
    const AdamStep step{
        static_cast<float>(rate * pace),
        static_cast<float>(1 - rate * kWeightDecay),
        static_cast<float>(1 / (1 + kAveragedShare * (steps - 1)))};
    take_adam_step(Span<float>(parameters_).slice(from, to), &gradient_[from],
                   {&means_[from], &squares_[from], &averages_[from]}, step,
                   avx2_);
  };
  update(0, shape_.first_scale, 1);
  update(shape_.first_scale, shape_.layers[0].first, kInputPace);
  update(shape_.layers[0].first, shape_.size(), 1);
}

std::vector<float> Trainee::finished() const {
  std::vector<float> parameters = averages_;
  std::vector<float> unscaled(shape_.first_scale);
  build_vectors(averages_, unscaled.data(), parameters.data());
  return parameters;
}

}  // namespace copse
