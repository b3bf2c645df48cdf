#include <string>
#include <vector>

#include "bind_support.h"
#include "rdp/centers.h"
#include "rdp/claims.h"
#include "rdp/shares.h"
#include "rdp/traits.h"

namespace {

using Rcpp::Named;
namespace rdp = examlens::rdp;

// NULL is a table with no rows.
rdp::Table as_table(const SEXP matrix) {
  if (Rf_isNull(matrix)) return {nullptr, 0, 0};
  return {REAL(matrix), static_cast<std::size_t>(Rf_nrows(matrix)),
          static_cast<std::size_t>(Rf_ncols(matrix))};
}

std::vector<std::size_t> as_indices(const Rcpp::IntegerVector& positions) {
  std::vector<std::size_t> indices;
  indices.reserve(positions.size());
  for (const int position : positions) indices.push_back(position - 1);
  return indices;
}

// NULL weights are equal.
rdp::Group as_group(const SEXP mastery, const Rcpp::IntegerVector& rows,
                    const SEXP weights) {
  return {as_table(mastery), as_indices(rows),
          Rf_isNull(weights) ? rdp::Vector(rows.size(), 1)
                             : Rcpp::as<rdp::Vector>(weights)};
}

std::vector<rdp::Reference> as_references(const Rcpp::List& references) {
  std::vector<rdp::Reference> result;
  for (R_xlen_t i = 0; i < references.size(); ++i) {
    const Rcpp::List reference = references[i];
    result.push_back({Rcpp::as<rdp::Vector>(reference["center"]),
                      Rcpp::as<rdp::Vector>(reference["covariance"]),
                      Rcpp::as<double>(reference["quantile"]),
                      as_table(reference["draws"]),
                      Rcpp::as<double>(reference["tail"])});
  }
  return result;
}

int as_position(const int index) { return index < 0 ? NA_INTEGER : index + 1; }

Rcpp::List likeliest_claims(const rdp::Readings& readings,
                            const rdp::ClaimKind kind,
                            const Rcpp::IntegerVector& answered) {
  Rcpp::IntegerVector attribute(answered.size(), NA_INTEGER);
  Rcpp::NumericVector chance(answered.size(), NA_REAL);
  for (R_xlen_t row = 0; row < answered.size(); ++row) {
    if (answered[row] == 0) continue;
    const rdp::Claim claim = rdp::likeliest_claim(readings, kind, row);
    attribute[row] = as_position(claim.attribute);
    chance[row] = claim.chance;
  }
  return Rcpp::List::create(Named("attribute") = attribute,
                            Named("chance") = chance);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rdp_mean(const SEXP mastery, const Rcpp::IntegerVector& rows,
                        const SEXP weights) {
  const rdp::Group group = as_group(mastery, rows, weights);
  return Rcpp::List::create(Named("center") = rdp::group_mean(group),
                            Named("covariance") = rdp::mean_covariance(group));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rdp_median(const SEXP mastery, const Rcpp::IntegerVector& rows,
                          const SEXP weights, const int draws, const int seed,
                          const int threads) {
  const rdp::Group group = as_group(mastery, rows, weights);
  const rdp::Medians medians(group);
  examlens::Monitor monitor = examlens::as_monitor();
  return Rcpp::List::create(
      Named("center") = medians.observed(),
      Named("draws") = medians.bootstrap(draws, seed, threads, monitor));
}

// Each vector runs through attributes, then bars, then the chosen rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rdp_shares(const SEXP mastery, const SEXP relative,
                          const Rcpp::IntegerVector& rows,
                          const Rcpp::List& references, const bool exponential,
                          const int threads) {
  const rdp::Table absolute = as_table(mastery);
  const rdp::Table scaled = as_table(relative);
  const std::vector<rdp::Reference> groups = as_references(references);
  const std::vector<std::size_t> chosen = as_indices(rows);
  const auto length = static_cast<R_xlen_t>(
      chosen.size() * absolute.attributes * (groups.size() + 1));
  Rcpp::NumericVector share(length, NA_REAL);
  Rcpp::NumericVector low(length, NA_REAL);
  Rcpp::NumericVector high(length, NA_REAL);
  examlens::Monitor monitor = examlens::as_monitor();
  rdp::write_bars(
      {absolute, scaled, groups,
       exponential ? rdp::Transform::kExponential : rdp::Transform::kShift},
      chosen, {share.begin(), low.begin(), high.begin()}, threads, monitor);
  return Rcpp::List::create(Named("share") = share, Named("conf.low") = low,
                            Named("conf.high") = high);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rdp_extremes(const SEXP mastery, const SEXP relative) {
  const rdp::Table absolute = as_table(mastery);
  const rdp::Table scaled = as_table(relative);
  const int rows = Rf_nrows(mastery);
  Rcpp::IntegerVector strongest(rows);
  Rcpp::IntegerVector weakest(rows);
  Rcpp::NumericVector contrast(rows);
  for (int row = 0; row < rows; ++row) {
    const rdp::Extremes found = rdp::find_extremes(absolute, scaled, row);
    strongest[row] = as_position(found.strongest);
    weakest[row] = as_position(found.weakest);
    contrast[row] = ISNAN(found.contrast) ? NA_REAL : found.contrast;
  }
  return Rcpp::List::create(Named("strongest") = strongest,
                            Named("weakest") = weakest,
                            Named("contrast") = contrast);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rdp_traits(const Rcpp::RawMatrix& codes, const SEXP slopes,
                          const SEXP intercepts, const SEXP precision,
                          const double guessing, const int threads) {
  Rcpp::NumericMatrix deviation(codes.nrow(), Rf_ncols(slopes));
  Rcpp::NumericMatrix error(codes.nrow(), Rf_ncols(slopes));
  Rcpp::NumericVector log_likelihood(codes.nrow());
  examlens::Monitor monitor = examlens::as_monitor();
  rdp::score_traits(
      {as_table(slopes), REAL(intercepts), REAL(precision), guessing},
      examlens::as_responses(codes),
      {deviation.begin(), error.begin(), log_likelihood.begin()}, threads,
      monitor);
  return Rcpp::List::create(Named("deviation") = deviation,
                            Named("error") = error,
                            Named("log_likelihood") = log_likelihood);
}

// The matrices of a reading that has no weight are NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rdp_claims(const SEXP mastery, const SEXP heights,
                          const SEXP deviation, const SEXP error,
                          const double class_weight, const bool anchored,
                          const Rcpp::IntegerVector& answered) {
  const rdp::Readings readings = {{as_table(mastery), as_table(heights)},
                                  {as_table(deviation), as_table(error)},
                                  class_weight,
                                  anchored};
  return Rcpp::List::create(Named("strength") = likeliest_claims(
                                readings, rdp::ClaimKind::kStrength, answered),
                            Named("weakness") = likeliest_claims(
                                readings, rdp::ClaimKind::kWeakness, answered));
}
