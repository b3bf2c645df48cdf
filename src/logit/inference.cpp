#include "logit/inference.h"

#include <algorithm>
#include <cmath>

namespace examlens::logit {

namespace {

Indices other_parameters(const Fit& fit, const Indices& tested) {
  return without(sequence(0, fit.peak.at.size()), tested);
}

// Where a quadratic likelihood would peak with the tested parameters at zero.
// A strong term's likelihood is far from quadratic.
Vector reduced_start(const Design& design, const Fit& full,
                     const Matrix& covariance, const Indices& tested) {
  const Vector estimates = pick(full.peak.at, tested);
  const Vector pull =
      Cholesky(pick(covariance, tested, tested)).solve(estimates);
  if (full.diverges() || pull.dot(estimates) > 50) {
    return design.null_coefficients();
  }
  const Matrix link = pick(covariance, sequence(0, covariance.rows()), tested);
  return spread(full.peak.at - product(link, pull), full.columns,
                design.width());
}

// Firth's nested fits keep the penalty of the full model (Heinze and
// Schemper, 2002).
Peak penalised_null(const Design& design, const Fit& full,
                    const Indices& tested) {
  const Index size = full.peak.at.size();
  Ascent ascent = ascent_of(design, full, kForEstimates);
  ascent.directions = pick(Matrix::Identity(size, size), sequence(0, size),
                           other_parameters(full, tested));
  return climb(ascent, pick(design.null_coefficients(), full.columns));
}

// The raters' variance is held at its estimate under the null. The
// likelihood is concave in the coefficients, but away from its peak not in them
// and the variance together.
double score_statistic(const Design& design, const Fit& full,
                       const Vector& at) {
  Point point = ascent_of(design, full, kForEstimates).objective(at);
  if (full.firth) {
    point.information =
        design.likelihood(full.columns, at, design.outcomes().counts)
            .information;
  }
  const Index width = size_of(full.columns);
  const Cholesky information(point.information.topLeftCorner(width, width));
  if (information.needed_ridge()) return kNaN;
  const Vector gradient = point.gradient.head(width);
  return information.solve(gradient).dot(gradient);
}

double wald_statistic(const Fit& full, const Matrix& covariance,
                      const Indices& tested) {
  for (const Index parameter : tested) {
    const Vector alone = Vector::Unit(full.peak.at.size(), parameter);
    if (full.diverges() && is_unbounded(full, alone)) return kNaN;
  }
  const Vector estimates = pick(full.peak.at, tested);
  const Cholesky block(pick(covariance, tested, tested));
  return block.regular() ? block.solve(estimates).dot(estimates) : kNaN;
}

double mean_inflation(const Matrix& model, const Matrix& sandwich,
                      const Indices& tested) {
  const Cholesky plain(pick(model, tested, tested));
  return product(plain.inverse(), pick(sandwich, tested, tested)).trace() /
         static_cast<double>(tested.size());
}

// A sandwich whose squared residuals are replaced by what the model expects of
// them. Weights may differ by outcome, as they do where failures are
// oversampled.
double expected_effect(const Design& design, const Fit& full,
                       const Indices& tested) {
  const Counts& counts = design.outcomes().counts;
  const Counts& squares = *design.outcomes().squares;
  const auto width = static_cast<Index>(full.columns.size());
  const Eigen::ArrayXd p =
      probabilities(design.log_odds(full.columns, full.peak.at.head(width)));
  const double if_event = squares.events.sum() / counts.events.sum();
  const double if_not = squares.nonevents.sum() / counts.nonevents.sum();
  const Vector weights =
      p * (1 - p) * (counts.events + counts.nonevents).array();
  const Vector spread =
      p * (1 - p) * ((1 - p) * if_event + p * if_not) *
      (squares.events / if_event + squares.nonevents / if_not).array();
  const Matrix bread = Cholesky(design.cross(full.columns, weights)).inverse();
  const Matrix meat = design.cross(full.columns, spread);
  return mean_inflation(bread, product(bread, product(meat, bread)), tested);
}

// In a small group the observed residuals can all be near 0, and a test divided
// by their sandwich would then flag far too often.
double design_effect(const Design& design, const Fit& full,
                     const Covariance& covariance, const Indices& tested) {
  if (!design.outcomes().squares) return 1;
  return std::max(mean_inflation(covariance.model, covariance.reported, tested),
                  expected_effect(design, full, tested));
}

struct Null {
  Vector at;  // in the parameters of the full model
  double height;
  double log_likelihood;
  bool converged;
};

Null fit_null(const Design& design, const Fit& full, const Indices& block,
              const Matrix& covariance, const TestOptions& options) {
  const Indices tested = positions(block, full.columns);
  const Indices others = without(full.columns, block);
  std::optional<Fit> own;
  if (options.reduced == nullptr) {
    own = fit_model(design, others, Method::kLikelihood,
                    reduced_start(design, full, covariance, tested),
                    options.score ? kForEstimates : kForHeight);
  }
  const Fit& reduced = own ? *own : *options.reduced;
  if (full.firth) {
    const Peak peak = penalised_null(design, full, tested);
    return {peak.at, peak.point.value, reduced.highest_likelihood,
            peak.converged};
  }
  Indices places = positions(reduced.columns, full.columns);
  if (full.nodes > 0) places.push_back(size_of(full.columns));
  return {spread(reduced.peak.at, places, full.peak.at.size()),
          reduced.log_likelihood, reduced.log_likelihood,
          reduced.peak.converged};
}

Test test_independent_block(const Design& design, const Fit& full,
                            const Indices& block, const TestOptions& options) {
  const Indices tested = positions(block, full.columns);
  Test test;
  test.df = size_of(tested);
  if (test.df == 0 || !full.peak.converged) return test;
  const Covariance covariance = covariance_of(design, full);
  test.wald = wald_statistic(full, covariance.reported, tested);
  const Null null = fit_null(design, full, block, covariance.model, options);
  if (!null.converged) return test;
  // The sandwich of a diverging estimate measures nothing; the weights alone
  // then give the design effect (Kish, 1965).
  const std::optional<Counts>& squares = design.outcomes().squares;
  const Counts& counts = design.outcomes().counts;
  const double effect = squares && std::isnan(test.wald)
                            ? (squares->events + squares->nonevents).sum() /
                                  (counts.events + counts.nonevents).sum()
                            : design_effect(design, full, covariance, tested);
  test.reduced_likelihood = null.log_likelihood;
  test.ratio = 2 * std::max(full.peak.point.value - null.height, 0.0) / effect;
  if (options.score) {
    test.score = score_statistic(design, full, null.at) / effect;
  }
  return test;
}

// Climbs with a contrast held at one value after another.
class Profile {
 public:
  Profile(const Design& design, const Fit& fit, const Vector& contrast)
      : ascent_(ascent_of(design, fit, 1e-9)),
        contrast_(contrast),
        inside_(fit.peak.at),
        height_(fit.peak.point.value),
        has_raters_(fit.nodes > 0) {
    ascent_.directions = null_space(product(contrast, contrast.transpose()));
    trend_ = Cholesky(fit.peak.point.information).solve(contrast);
    error_ = std::sqrt(trend_.dot(contrast));
    trend_ /= error_ * error_;
  }

  double standard_error() const { return error_; }

  // The root of the likelihood-ratio statistic, less `goal`. Each climb starts
  // from the last point inside the limit, so that it follows one ridge.
  double excess(const double value, const double goal) {
    Vector start = inside_ + (value - inside_.dot(contrast_)) * trend_;
    double& sd = start[start.size() - 1];
    if (has_raters_ && std::abs(sd) < 0.1) sd = 0.1;
    const Peak peak = climb(ascent_, start);
    const double fall = std::max(height_ - peak.point.value, 0.0);
    const double over = std::sqrt(2 * fall) - goal;
    if (over < 0) inside_ = peak.at;
    return over;
  }

 private:
  Ascent ascent_;
  const Vector& contrast_;
  Vector inside_;
  Vector trend_;
  double height_;
  double error_;
  bool has_raters_;
};

struct Probe {
  double value;
  double excess;
};

// False position, halving the excess of an end that stays (the Illinois rule).
double find_crossing(Profile& profile, const double goal, Probe older,
                     Probe newer) {
  for (int round = 0; round < 100 && std::abs(newer.excess) > 1e-7; ++round) {
    const double share = std::isfinite(newer.excess - older.excess)
                             ? newer.excess / (newer.excess - older.excess)
                             : 0.5;
    const double value = newer.value + share * (older.value - newer.value);
    const Probe probe{value, profile.excess(value, goal)};
    if (probe.excess * newer.excess < 0) {
      older = newer;
    } else {
      older.excess /= 2;
    }
    newer = probe;
  }
  return newer.value;
}

}  // namespace

Test test_block(const Design& design, const Indices& asked, const Fit& full,
                const Indices& block, const TestOptions& options) {
  if (full.columns.size() == asked.size()) {
    return test_independent_block(design, full, block, options);
  }
  const Method method = full.firth ? Method::kFirth : Method::kLikelihood;
  const Fit block_last = fit_model(design, joined(without(asked, block), block),
                                   method, design.null_coefficients());
  return test_independent_block(design, block_last, block, options);
}

bool is_unbounded(const Fit& fit, const Vector& contrast) {
  const Matrix& directions = fit.separation.directions;
  const Vector leading = contrast.head(directions.rows());
  for (Index k = 0; k < directions.cols(); ++k) {
    const double bound = 1e-7 * directions.col(k).norm() * leading.norm();
    if (std::abs(directions.col(k).dot(leading)) > bound) return true;
  }
  return false;
}

double profile_limit(const Design& design, const Fit& fit,
                     const Vector& contrast, const double root) {
  Profile profile(design, fit, contrast);
  const double goal = std::abs(root);
  const bool unbounded = fit.diverges() && is_unbounded(fit, contrast);
  const double error = unbounded ? contrast.norm() : profile.standard_error();
  Probe inside{fit.peak.at.dot(contrast), -goal};
  const double far = 4 * std::abs(inside.value) + 1000 * error;
  for (double step = root * error; std::abs(step) < far; step *= 1.5) {
    const double value = inside.value + step;
    const Probe probe{value, profile.excess(value, goal)};
    if (probe.excess >= 0) return find_crossing(profile, goal, inside, probe);
    // Still on the plateau, and further out than the estimate.
    const bool outward = root * fit.peak.at.dot(contrast) > 0;
    if (unbounded && outward && probe.excess < 0.01 - goal) break;
    inside = probe;
  }
  return std::copysign(kInfinity, root);
}

}  // namespace examlens::logit
