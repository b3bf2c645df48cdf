#include "logit/newton.h"

#include <cmath>
#include <utility>

namespace examlens::logit {

namespace {

constexpr int kMaxHalvings = 60;

std::optional<Vector> newton_step(const Ascent& ascent, const Point& point) {
  if (ascent.directions) {
    const Matrix& along = *ascent.directions;
    const Vector slope = product(along.transpose(), point.gradient);
    const Cholesky factor(sandwich(along, point.information));
    return Vector(product(along, factor.solve(slope)));
  }
  const Cholesky factor(point.information);
  if (ascent.stop_if_singular && !factor.regular()) return std::nullopt;
  return factor.solve(point.gradient);
}

bool advance(const Ascent& ascent, Vector step, Peak& peak) {
  const double height = peak.point.value;
  const double floor = height - ascent.noise - 1e-12 * (1 + std::abs(height));
  for (int halving = 0; halving < kMaxHalvings; ++halving, step /= 2) {
    Point next = ascent.objective(peak.at + step);
    if (next.value >= floor) {
      peak.at += step;
      peak.point = std::move(next);
      return true;
    }
  }
  return false;
}

}  // namespace

Peak climb(const Ascent& ascent, const Vector& start) {
  Peak peak{start, ascent.objective(start), {}};
  for (int steps = 0; steps < ascent.max_steps; ++steps) {
    const std::optional<Vector> step = newton_step(ascent, peak.point);
    if (!step) break;
    const double decrement = step->dot(peak.point.gradient);
    if (decrement < ascent.tolerance) {
      peak.at += *step;
      peak.point.value += decrement / 2;
      peak.last_step = *step;
      peak.converged = true;
      break;
    }
    if (!advance(ascent, *step, peak)) break;
  }
  return peak;
}

}  // namespace examlens::logit
