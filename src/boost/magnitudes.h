#ifndef COPSE_BOOST_MAGNITUDES_H_
#define COPSE_BOOST_MAGNITUDES_H_

#include <algorithm>
#include <cmath>

#include "base/span.h"
#include "loss/loss.h"

namespace copse {

// How large some rows' derivatives are, whatever their signs.
struct Magnitudes {
  Derivative sum;
  Derivative squares;
  Derivative largest;

  void operator+=(const Magnitudes& other) {
    sum += other.sum;
    squares += other.squares;
    largest = {std::max(largest.gradient, other.largest.gradient),
               std::max(largest.hessian, other.largest.hessian)};
  }
};

inline Magnitudes magnitudes_of(View<Derivative> derivatives) {
  struct Lanes {
    DerivativeLanes sum{};
    DerivativeLanes squares{};
    DerivativeLanes largest{};

    void add(const Derivative& derivative) {
      const DerivativeLanes size = Derivative{std::abs(derivative.gradient),
                                              std::abs(derivative.hessian)}
                                       .lanes();
      sum += size;
      squares += size * size;
      largest = largest > size ? largest : size;
    }
    Magnitudes magnitudes() const {
      return {Derivative::of(sum), Derivative::of(squares),
              Derivative::of(largest)};
    }
  };
  // Two sets of sums need not wait for each other.
  Lanes even;
  Lanes odd;
  for (size_t i = 0; i + 1 < derivatives.size(); i += 2) {
    even.add(derivatives[i]);
    odd.add(derivatives[i + 1]);
  }
  if (derivatives.size() % 2 == 1) even.add(derivatives.back());
  Magnitudes all = even.magnitudes();
  all += odd.magnitudes();
  return all;
}

}  // namespace copse

#endif  // COPSE_BOOST_MAGNITUDES_H_
