#include "ensemble/shapes.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "predict/sum.h"

namespace copse {
namespace {

// So coarse that weights cannot fit noise, and that a poor shape gets none.
constexpr size_t kParts = 10;

double loss_of_mean(std::vector<Shape>& shapes, View<size_t> parts,
                    size_t count, Context& context) {
  double total = 0;
  for (size_t k = 0; k < shapes[0].lanes.size(); ++k) {
    std::vector<double> mean(shapes[0].course.best_scores[k].size());
    for (size_t s = 0; s < shapes.size(); ++s) {
      const double weight =
          static_cast<double>(parts[s]) / static_cast<double>(count);
      const View<double> scores = shapes[s].course.best_scores[k];
      for (size_t i = 0; i < mean.size(); ++i) mean[i] += weight * scores[i];
    }
    total += shapes[0].lanes[k].booster.validation_total(mean, context);
  }
  return total;
}

// Gives each part in turn to the shape that then helps most.
void weigh(std::vector<Shape>& shapes, Context& context) {
  constexpr double kRounding = 1e-9;
  std::vector<size_t> parts(shapes.size());
  for (size_t count = 1; count <= kParts; ++count) {
    size_t best = 0;
    double least = std::numeric_limits<double>::infinity();
    for (size_t s = 0; s < shapes.size(); ++s) {
      ++parts[s];
      const double loss = loss_of_mean(shapes, parts, count, context);
      --parts[s];
      if (loss < least * (1 - kRounding)) {
        least = loss;
        best = s;
      }
    }
    ++parts[best];
  }
  for (size_t s = 0; s < shapes.size(); ++s) {
    shapes[s].weight = static_cast<double>(parts[s]) / kParts;
  }
}

bool adds_to(const Shape& shape, size_t round) {
  return shape.weight > 0 && round < shape.course.rounds;
}

// Adds a round of every shape to the validation scores of lane k.
void replay(const std::vector<Shape>& shapes, size_t k, size_t round,
            Span<double> scores, Context& context) {
  const Booster& booster = shapes[0].lanes[k].booster;
  const size_t outputs = booster.outputs();
  std::vector<TreeView> views;
  std::vector<double> factors;
  for (const Shape& shape : shapes) {
    for (size_t i = 0; adds_to(shape, round) && i < outputs; ++i) {
      views.push_back(view_of(shape.trees[k][round * outputs + i]));
      factors.push_back(shape.weight);
    }
  }
  add_trees({views, outputs, LeafReading::kAsIs, factors},
            booster.validation().table, scores, context);
}

}  // namespace

Course blend_shapes(std::vector<Shape>& shapes, Context& context) {
  if (shapes.size() == 1) return shapes[0].course;
  weigh(shapes, context);
  std::vector<Lane>& lanes = shapes[0].lanes;
  Course course;
  course.baseline = shapes[0].course.baseline;
  course.best_scores = shapes[0].course.first_scores;
  for (const Shape& shape : shapes) {
    if (shape.weight > 0) {
      course.rounds = std::max(course.rounds, shape.course.rounds);
    }
  }
  std::vector<double> totals(course.rounds * lanes.size());
  context.parallel_for(lanes.size(), [&](size_t k, size_t /*worker*/) {
    for (size_t round = 0; round < course.rounds; ++round) {
      context.check();
      replay(shapes, k, round, course.best_scores[k], context);
      totals[k * course.rounds + round] =
          lanes[k].booster.validation_total(course.best_scores[k], context);
    }
  });
  const double weight = validation_weight(lanes);
  course.curve.resize(course.rounds);
  for (size_t i = 0; i < totals.size(); ++i) {
    course.curve[i % course.rounds] += totals[i] / weight;
  }
  return course;
}

std::vector<Tree> gather_trees(std::vector<Shape>& shapes, View<double> shares,
                               size_t rounds) {
  std::vector<Tree> trees;
  for (size_t round = 0; round < rounds; ++round) {
    for (Shape& shape : shapes) {
      if (shape.trees.empty() || !adds_to(shape, round)) continue;
      const size_t outputs = shares.size() / shape.trees.size();
      for (size_t i = 0; i < shares.size(); ++i) {
        if (shares[i] == 0) continue;
        trees.push_back(
            std::move(shape.trees[i / outputs][round * outputs + i % outputs]));
        for (double& value : trees.back().values) {
          value *= shape.weight * shares[i];
        }
      }
    }
  }
  return trees;
}

}  // namespace copse
