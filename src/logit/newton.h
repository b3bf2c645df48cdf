// The one solver: Newton's method with step halving.
#ifndef EXAMLENS_LOGIT_NEWTON_H
#define EXAMLENS_LOGIT_NEWTON_H

#include <functional>

#include "logit/algebra.h"

namespace examlens::logit {

// An objective near one point. The information is minus its Hessian.
struct Point {
  double value = 0;
  Vector gradient;
  Matrix information;
};

// Tolerances on the Newton decrement, g' H^-1 g: the squared distance to the
// peak in standard errors. The peak's height is extrapolated, so its error is
// only about the decrement to the power 1.5.
constexpr double kForEstimates = 1e-15;
constexpr double kForHeight = 1e-5;

struct Ascent {
  std::function<Point(const Vector&)> objective;
  double tolerance = kForEstimates;
  int max_steps = 200;
  bool stop_if_singular = false;
  // A fall in the objective that its own inaccuracy can explain.
  double noise = 0;
  // If given, the climb keeps to the span of these columns.
  std::optional<Matrix> directions = std::nullopt;
};

struct Peak {
  Vector at;
  Point point;
  Vector last_step;
  bool converged = false;
};

Peak climb(const Ascent& ascent, const Vector& start);

}  // namespace examlens::logit

#endif
