#ifndef COPSE_NET_SHAPE_H_
#define COPSE_NET_SHAPE_H_

#include <vector>

#include "base/span.h"
#include "data/table.h"

namespace copse {

// Every column enters a net as a short vector. A factor has one for each level.
// A number has one for each of its `knots`, and between two knots it takes a
// mix of theirs. After those comes a vector for missing values.
struct Embedding {
  // Ascending. Empty for a factor.
  View<double> knots;
  size_t vectors = 0;
  size_t width = 0;
  // Where its vectors start among the parameters, and its part of the inputs.
  size_t first = 0;
  size_t first_input = 0;
};

// Its weights have a row for each input, and then one for the biases. Units
// beyond those `used` only fill up vectors, and stay zero.
struct Layer {
  size_t inputs;
  size_t units;
  size_t used;
  size_t first;

  size_t first_bias() const { return first + inputs * units; }
  size_t end() const { return first_bias() + units; }
};

// How a net's parameters lie in one array: the embeddings, a scale for each
// input, and the layers. A finished net has the scales in its embeddings.
struct NetShape {
  // The embeddings come with their `knots`, `vectors` and `width`. The last of
  // the `units` are the outputs.
  NetShape(std::vector<Embedding> columns, View<int32_t> units);

  size_t outputs() const { return layers.back().used; }
  size_t size() const { return layers.back().end(); }

  // Writes, row by row, where the values of rows [from, to) lie among their
  // columns' vectors.
  void find_positions(const Table& table, size_t from, size_t to,
                      float* positions) const;

  std::vector<Embedding> embeddings;
  size_t used_inputs = 0;
  size_t first_scale = 0;
  std::vector<Layer> layers;
};

}  // namespace copse

#endif  // COPSE_NET_SHAPE_H_
