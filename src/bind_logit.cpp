#include <cstdint>
#include <string>
#include <vector>

#include "bind_support.h"
#include "logit/exact.h"
#include "logit/kernel.h"
#include "logit/model.h"
#include "logit/patterns.h"
#include "logit/screen.h"
#include "logit/totals.h"

namespace {

namespace logit = examlens::logit;
using Rcpp::Named;

const double* doubles(const SEXP x) {
  return Rf_isNull(x) ? nullptr : REAL_RO(x);
}
const int* integers(const SEXP x) {
  return Rf_isNull(x) ? nullptr : INTEGER_RO(x);
}

logit::Problem as_problem(const Rcpp::List& problem) {
  const SEXP x = problem["x"];
  return {Rf_nrows(x),
          Rf_ncols(x),
          REAL(x),
          Rcpp::as<bool>(problem["intercept"]),
          integers(problem["outcome"]),
          doubles(problem["weights"]),
          Rcpp::as<bool>(problem["sampling"]),
          doubles(problem["offset"]),
          integers(problem["raters"]),
          Rcpp::as<std::string>(problem["method"])};
}

logit::Sheet as_sheet(const Rcpp::List& sheet) {
  const SEXP matching = sheet["matching"];
  const SEXP observed = sheet["observed"];
  const Rcpp::List values = sheet["indicators"];
  const int* const levels = integers(sheet["levels"]);
  std::vector<logit::Indicator> indicators;
  for (R_xlen_t k = 0; k < values.size(); ++k) {
    indicators.push_back({doubles(values[k]), levels[k]});
  }
  return {examlens::as_responses(sheet["outcome"]),
          integers(sheet["cell"]),
          doubles(sheet["weights"]),
          Rcpp::as<bool>(sheet["sampling"]),
          Rf_nrows(matching),
          REAL(matching),
          Rf_ncols(observed),
          Rf_ncols(matching) - Rf_ncols(observed),
          REAL(observed),
          indicators,
          integers(sheet["raters"]),
          Rcpp::as<bool>(sheet["interactions"]),
          Rcpp::as<double>(sheet["root"])};
}

// `patterns` has a row for each pattern, in the order of strata, and the
// columns: stratum from 1, trials, events, tested value, nuisance values.
std::vector<logit::Stratum> as_strata(const Rcpp::NumericMatrix& patterns) {
  const auto whole = [&](const int row, const int column) {
    return static_cast<std::int64_t>(patterns(row, column));
  };
  std::vector<logit::Stratum> strata(whole(patterns.nrow() - 1, 0));
  for (int i = 0; i < patterns.nrow(); ++i) {
    logit::Pattern pattern{whole(i, 1), whole(i, 2), whole(i, 3), {}};
    for (int j = 4; j < patterns.ncol(); ++j) {
      pattern.nuisance.push_back(whole(i, j));
    }
    strata[whole(i, 0) - 1].push_back(pattern);
  }
  return strata;
}

// One member of every record, with NA for what is unknown.
template <typename Record, typename Value>
Rcpp::NumericVector column(const std::vector<Record>& records,
                           Value Record::*const member) {
  Rcpp::NumericVector result(records.size());
  double* out = result.begin();
  for (const Record& record : records) {
    const double value = record.*member;
    *out++ = ISNAN(value) ? NA_REAL : value;
  }
  return result;
}

Rcpp::List as_list(const std::vector<logit::UnitResult>& units) {
  using Unit = logit::UnitResult;
  std::vector<double> slopes;
  for (const Unit& unit : units) {
    slopes.insert(slopes.end(), unit.slopes.begin(), unit.slopes.end());
  }
  return Rcpp::List::create(
      Named("used") = column(units, &Unit::used),
      Named("weight") = column(units, &Unit::weight),
      Named("null_likelihood") = column(units, &Unit::null_likelihood),
      Named("rater_sd") = column(units, &Unit::rater_sd),
      Named("slopes") = slopes);
}

Rcpp::List as_list(const std::vector<logit::IndicatorResult>& tests) {
  using Test = logit::IndicatorResult;
  return Rcpp::List::create(
      Named("obstacle") = column(tests, &Test::obstacle),
      Named("separated") = column(tests, &Test::separated),
      Named("df_uniform") = column(tests, &Test::df_uniform),
      Named("ratio_uniform") = column(tests, &Test::ratio_uniform),
      Named("wald_uniform") = column(tests, &Test::wald_uniform),
      Named("df_nonuniform") = column(tests, &Test::df_nonuniform),
      Named("ratio_nonuniform") = column(tests, &Test::ratio_nonuniform),
      Named("likelihood_without") = column(tests, &Test::likelihood_without),
      Named("likelihood_crossed") = column(tests, &Test::likelihood_crossed));
}

Rcpp::List as_list(const std::vector<logit::LevelResult>& levels) {
  using Level = logit::LevelResult;
  return Rcpp::List::create(
      Named("events") = column(levels, &Level::events),
      Named("nonevents") = column(levels, &Level::nonevents),
      Named("count") = column(levels, &Level::count),
      Named("passes") = column(levels, &Level::passes),
      Named("estimate") = column(levels, &Level::estimate),
      Named("error") = column(levels, &Level::error),
      Named("low") = column(levels, &Level::low),
      Named("high") = column(levels, &Level::high),
      Named("rate_difference") = column(levels, &Level::rate_difference));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_logit_fit(const Rcpp::List& problem) {
  examlens::Monitor monitor = examlens::as_monitor();
  const logit::Estimates fit = logit::estimate(as_problem(problem), monitor);
  return Rcpp::List::create(
      Named("coefficients") = fit.coefficients,
      Named("covariance") = fit.covariance,
      Named("model_covariance") = fit.model_covariance,
      Named("aliased") = fit.aliased, Named("directions") = fit.directions,
      Named("log_odds") = fit.log_odds,
      Named("separated_rows") = static_cast<int>(fit.separated_rows),
      Named("log_likelihood") = fit.log_likelihood,
      Named("plain_log_likelihood") = fit.plain_log_likelihood,
      Named("null_log_likelihood") = fit.null_log_likelihood,
      Named("firth") = fit.firth, Named("converged") = fit.converged,
      Named("nodes") = fit.nodes, Named("rater_sd") = fit.rater_sd,
      Named("rater_effects") = fit.rater_effects,
      Named("rater_errors") = fit.rater_errors);
}

// `blocks` hold column numbers from 0.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_logit_tests(
    const Rcpp::List& problem, const std::vector<std::vector<int>>& blocks) {
  examlens::Monitor monitor = examlens::as_monitor();
  return logit::test_blocks(as_problem(problem), blocks, monitor);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_logit_profile(const Rcpp::List& problem,
                                      const Rcpp::NumericVector& contrasts,
                                      const std::vector<double>& roots) {
  examlens::Monitor monitor = examlens::as_monitor();
  return logit::profile_limits(as_problem(problem), contrasts.begin(), roots,
                               monitor);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_logit_exact_cost(const Rcpp::NumericMatrix& patterns) {
  examlens::Monitor monitor = examlens::as_monitor();
  const logit::ExactCost cost = logit::exact_cost(as_strata(patterns), monitor);
  return Rcpp::List::create(Named("bytes") = cost.bytes,
                            Named("moves") = cost.moves,
                            Named("packs") = cost.packs);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_logit_exact(const Rcpp::NumericMatrix& patterns,
                           const double level) {
  examlens::Monitor monitor = examlens::as_monitor();
  const logit::ExactInference result = logit::infer(
      logit::exact_distribution(as_strata(patterns), monitor), level);
  return Rcpp::List::create(Named("estimate") = result.estimate,
                            Named("low") = result.low,
                            Named("high") = result.high, Named("p") = result.p,
                            Named("mid_p") = result.mid_p);
}

// [[Rcpp::export(rng = false)]]
bool cpp_logit_use_baseline(const bool baseline) {
  return logit::use_baseline_kernel(baseline);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_dif_screen(const Rcpp::List& sheet, const int threads) {
  examlens::Monitor monitor = examlens::as_monitor();
  const logit::Screening result =
      logit::screen(as_sheet(sheet), threads, monitor);
  return Rcpp::List::create(Named("units") = as_list(result.units),
                            Named("tests") = as_list(result.indicators),
                            Named("levels") = as_list(result.levels));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_sum_over_items(const Rcpp::RawMatrix& codes,
                                       const Rcpp::NumericVector& values,
                                       const int code) {
  return logit::sum_over_items(examlens::as_responses(codes), values.begin(),
                               static_cast<examlens::Response>(code));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_tally_by_class(const Rcpp::RawMatrix& codes,
                                       const Rcpp::IntegerVector& classes,
                                       const int class_count,
                                       const SEXP weights) {
  return logit::tally_by_class(examlens::as_responses(codes), classes.begin(),
                               class_count, doubles(weights));
}

// `columns` is a list of integer vectors.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_patterns(const Rcpp::List& columns, const int rows) {
  std::vector<const int*> values;
  for (const SEXP column : columns) values.push_back(integers(column));
  Rcpp::IntegerVector numbers = Rcpp::no_init(rows);
  const std::vector<int> first =
      logit::number_patterns(values, rows, numbers.begin());
  return Rcpp::List::create(Named("number") = numbers, Named("first") = first);
}
