#ifndef COPSE_PREDICT_PROGRAM_H_
#define COPSE_PREDICT_PROGRAM_H_

#include <optional>
#include <string>
#include <vector>

#include "predict/flat_walker.h"
#include "predict/predict.h"

namespace copse {

// Runs the steps of R/export-program.R on one row.
class Program {
 public:
  struct Step {
    // The earlier steps that it reads, from 0.
    std::vector<size_t> args;
    // Its constant, cuts or values.
    View<double> numbers;
  };
  struct Trees {
    std::vector<TreeView> trees;
    size_t outputs;
    LeafReading reading;
    View<double> factors;
    View<int32_t> levels;
  };

  explicit Program(size_t steps) : values_(steps) {}

  void add(const std::string& op, Step step);
  // The trees for the steps that were last added, one for each output.
  void add_trees(Trees trees);

  // The caller sets those of the inputs, and reads the results.
  double& value(size_t step) { return values_[step]; }

  void run(Context& context);

 private:
  using Operation = double (*)(const Step&, const double* values);
  struct Sum {
    size_t first_step;
    Trees trees;
    Table table;
    std::optional<FlatWalker> walker = {};
  };

  void add_sum(Sum& sum, Context& context);

  std::vector<double> values_;
  std::vector<Step> steps_;
  // Null for an input.
  std::vector<Operation> operations_;
  std::vector<Sum> sums_;
  std::vector<Cursor> finished_;
  std::vector<size_t> leaves_;
};

}  // namespace copse

#endif  // COPSE_PREDICT_PROGRAM_H_
