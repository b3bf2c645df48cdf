#include "bind_support.h"
#include "dcm/dense.h"

namespace {

using examlens::Monitor;
using examlens::dcm::Dense;

examlens::dcm::MatrixView as_view(const Rcpp::NumericMatrix& matrix) {
  return {REAL(matrix), matrix.nrow(), matrix.ncol()};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_dense_product(const Rcpp::NumericMatrix& left,
                                      const Rcpp::NumericMatrix& right,
                                      const int threads) {
  if (left.ncol() != right.nrow()) Rcpp::stop("The matrices do not conform.");
  const Rcpp::NumericMatrix product(left.nrow(), right.ncol());
  Monitor monitor = examlens::as_monitor();
  Dense(threads, monitor)
      .multiply(as_view(left), as_view(right), as_view(product));
  return product;
}

// Returns NULL unless the matrix is positive definite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_dense_inverse(const Rcpp::NumericMatrix& symmetric,
                       const int threads) {
  const Rcpp::NumericMatrix inverse = Rcpp::clone(symmetric);
  Monitor monitor = examlens::as_monitor();
  const bool inverted = Dense(threads, monitor).invert(as_view(inverse));
  return inverted ? static_cast<SEXP>(inverse) : R_NilValue;
}

// Regresses the last column on the others.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_dense_regress(const Rcpp::NumericMatrix& columns,
                             const double tolerance, const int threads) {
  const Rcpp::NumericMatrix work = Rcpp::clone(columns);
  Monitor monitor = examlens::as_monitor();
  const examlens::dcm::Regression found =
      Dense(threads, monitor).regress(as_view(work), tolerance);
  return Rcpp::List::create(
      Rcpp::Named("rank") = static_cast<int>(found.rank),
      Rcpp::Named("residual_squares") = found.residual_squares);
}
