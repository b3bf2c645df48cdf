#include "logit/model.h"

#include <cmath>
#include <utility>

#include "logit/inference.h"
#include "logit/rater.h"

namespace examlens::logit {

namespace {

using Column = Eigen::Map<const Vector>;

Outcomes read_outcomes(const Problem& problem) {
  Outcomes outcomes{problem.rows, Counts(problem.rows), {}, {}, {}};
  Counts& counts = outcomes.counts;
  for (Index i = 0; i < problem.rows; ++i) {
    const double weight = problem.weights != nullptr ? problem.weights[i] : 1;
    counts.events[i] = weight * problem.outcome[i];
    counts.nonevents[i] = weight - counts.events[i];
    if (problem.raters != nullptr) {
      outcomes.raters.push_back(problem.raters[i] - 1);
    }
  }
  if (problem.sampling) {
    Counts& squares = outcomes.squares.emplace();
    squares.events = counts.events.cwiseAbs2();
    squares.nonevents = counts.nonevents.cwiseAbs2();
  }
  if (problem.offset != nullptr) {
    outcomes.offset = Vector::Zero(padded(problem.rows));
    outcomes.offset.head(problem.rows) = Column(problem.offset, problem.rows);
  }
  return outcomes;
}

Design read_design(const Problem& problem, Monitor& monitor) {
  Design design(read_outcomes(problem), problem.columns, problem.intercept,
                &monitor);
  for (Index j = design.width(); j < problem.columns; ++j) {
    design.add(Column(problem.x + j * problem.rows, problem.rows));
  }
  return design;
}

Fit fit_all_columns(const Design& design, const std::string& method) {
  const Method chosen = method == "ml"      ? Method::kLikelihood
                        : method == "firth" ? Method::kFirth
                                            : Method::kAuto;
  return fit_model(design, sequence(0, design.width()), chosen,
                   design.null_coefficients());
}

// From the fit's parameters to a coefficient for every column as given.
Matrix reporting(const Design& design, const Fit& fit) {
  const Matrix unscaling = design.unscaling(fit.columns);
  Matrix result = Matrix::Zero(design.width(), fit.peak.at.size());
  for (Index k = 0; k < unscaling.rows(); ++k) {
    result.row(fit.columns[k]).head(unscaling.cols()) = unscaling.row(k);
  }
  return result;
}

Numbers numbers(const Matrix& x) { return {x.data(), x.data() + x.size()}; }

// What is left of a cancellation becomes an exact zero.
Matrix report_directions(const Matrix& report, const Fit& fit) {
  const Matrix& scaled = fit.separation.directions;
  Matrix result = product(report.leftCols(scaled.rows()), scaled);
  for (Index j = 0; j < result.rows(); ++j) {
    if (!is_unbounded(fit, report.row(j))) result.row(j).setZero();
  }
  return result;
}

void report_raters(const Design& design, const Fit& fit, Estimates& result) {
  RaterLikelihood likelihood(design, fit.columns, fit.nodes);
  likelihood(fit.peak.at);
  const double sd = fit.peak.at[size_of(fit.columns)];
  result.rater_sd = std::abs(sd);
  result.rater_effects = numbers(sd * likelihood.modes());
  result.rater_errors = numbers(std::abs(sd) * likelihood.spreads());
}

double null_log_likelihood(const Design& design) {
  const Indices columns = sequence(0, design.has_intercept() ? 1 : 0);
  return fit_model(design, columns, Method::kLikelihood,
                   design.null_coefficients(), kForHeight)
      .log_likelihood;
}

}  // namespace

Estimates estimate(const Problem& problem, Monitor& monitor) {
  const Design design = read_design(problem, monitor);
  const Fit fit = fit_all_columns(design, problem.method);
  const Matrix report = reporting(design, fit);
  const Covariance covariance = covariance_of(design, fit);
  Estimates result;
  result.coefficients = numbers(product(report, fit.peak.at));
  result.covariance =
      numbers(sandwich(report.transpose(), covariance.reported));
  result.model_covariance =
      numbers(sandwich(report.transpose(), covariance.model));
  result.aliased.assign(problem.columns, 1);
  for (const Index column : fit.columns) result.aliased[column] = 0;
  result.directions = numbers(report_directions(report, fit));
  const Vector log_odds = design.log_odds(fit.columns, fit.peak.at);
  result.log_odds.assign(log_odds.data(), log_odds.data() + problem.rows);
  result.separated_rows = fit.separation.rows;
  result.log_likelihood = fit.log_likelihood;
  result.plain_log_likelihood = fit.highest_likelihood;
  result.null_log_likelihood = null_log_likelihood(design);
  result.firth = fit.firth;
  result.converged = fit.peak.converged;
  result.nodes = fit.nodes;
  if (fit.nodes > 0) report_raters(design, fit, result);
  return result;
}

Numbers test_blocks(const Problem& problem,
                    const std::vector<std::vector<int>>& blocks,
                    Monitor& monitor) {
  const Design design = read_design(problem, monitor);
  const Fit fit = fit_all_columns(design, problem.method);
  Numbers result;
  for (const std::vector<int>& block : blocks) {
    const Test test = test_block(design, sequence(0, design.width()), fit,
                                 {block.begin(), block.end()}, {true});
    result.insert(result.end(), {static_cast<double>(test.df), test.ratio,
                                 test.score, test.wald});
  }
  return result;
}

Numbers profile_limits(const Problem& problem, const double* const contrasts,
                       const Numbers& roots, Monitor& monitor) {
  const Design design = read_design(problem, monitor);
  const Fit fit = fit_all_columns(design, problem.method);
  const Matrix to_parameters = reporting(design, fit).transpose();
  Numbers result;
  for (Index k = 0; k < size_of(roots); ++k) {
    const Vector contrast = product(
        to_parameters, Column(contrasts + k * design.width(), design.width()));
    result.push_back(profile_limit(design, fit, contrast, -roots[k]));
    result.push_back(profile_limit(design, fit, contrast, roots[k]));
  }
  return result;
}

}  // namespace examlens::logit
