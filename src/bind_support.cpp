#include "bind_support.h"

#include "support/parallel.h"

namespace {

// Encodes `rows` values of an integer, logical or double vector.
std::size_t encode_run(const SEXP values, const std::size_t first,
                       const std::size_t rows, std::uint8_t* const codes) {
  if (TYPEOF(values) == REALSXP) {
    return examlens::encode_responses(REAL(values) + first, rows, codes);
  }
  return examlens::encode_responses(INTEGER(values) + first, rows, NA_INTEGER,
                                    codes);
}

Rcpp::List counts(const Rcpp::RawMatrix& codes, const int length,
                  void (*const count)(const examlens::Responses&, int*, int*)) {
  Rcpp::IntegerVector right(length);
  Rcpp::IntegerVector answered(length);
  count(examlens::as_responses(codes), right.begin(), answered.begin());
  return Rcpp::List::create(Rcpp::Named("right") = right,
                            Rcpp::Named("answered") = answered);
}

}  // namespace

// `table` is a matrix or a list of columns. Returns the codes, or the row and
// the position in `columns` of the first value that is no response.
// [[Rcpp::export(rng = false)]]
SEXP cpp_encode_responses(const SEXP table, const Rcpp::IntegerVector& columns,
                          const int candidates) {
  const auto rows = static_cast<std::size_t>(candidates);
  const auto items = static_cast<int>(columns.size());
  const Rcpp::RawMatrix codes = Rcpp::no_init(candidates, items);
  for (int item = 0; item < items; ++item) {
    const int column = columns[item] - 1;
    std::uint8_t* const out = RAW(codes) + rows * item;
    const std::size_t valid =
        TYPEOF(table) == VECSXP
            ? encode_run(VECTOR_ELT(table, column), 0, rows, out)
            : encode_run(table, rows * column, rows, out);
    if (valid < rows) return Rcpp::IntegerVector::create(valid + 1, item + 1);
  }
  return codes;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_by_item(const Rcpp::RawMatrix& codes) {
  return counts(codes, codes.ncol(), examlens::count_by_item);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_by_candidate(const Rcpp::RawMatrix& codes) {
  return counts(codes, codes.nrow(), examlens::count_by_candidate);
}

// The same for each attribute's items, as matrices of candidates by attributes.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_count_by_attribute(const Rcpp::RawMatrix& codes,
                                  const Rcpp::IntegerMatrix& qmatrix) {
  const examlens::Responses all = examlens::as_responses(codes);
  Rcpp::IntegerMatrix right(codes.nrow(), qmatrix.ncol());
  Rcpp::IntegerMatrix answered(codes.nrow(), qmatrix.ncol());
  for (int attribute = 0; attribute < qmatrix.ncol(); ++attribute) {
    const std::size_t column = all.candidates * attribute;
    for (int item = 0; item < qmatrix.nrow(); ++item) {
      if (qmatrix(item, attribute) == 0) continue;
      examlens::count_by_candidate({all.item(item), all.candidates, 1},
                                   right.begin() + column,
                                   answered.begin() + column);
    }
  }
  return Rcpp::List::create(Rcpp::Named("right") = right,
                            Rcpp::Named("answered") = answered);
}

// `values` has a column for each candidate. The result has three for each item:
// their sums over wrong, right and missing responses.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_sum_by_response(const Rcpp::RawMatrix& codes,
                                        const Rcpp::NumericMatrix& values) {
  const auto kinds = static_cast<int>(examlens::kResponseKinds);
  Rcpp::NumericMatrix sums(values.nrow(), kinds * codes.ncol());
  examlens::sum_by_response(examlens::as_responses(codes), values.begin(),
                            values.nrow(), sums.begin());
  return sums;
}

// [[Rcpp::export(rng = false)]]
int cpp_available_threads() { return examlens::available_threads(); }

// [[Rcpp::export(rng = false)]]
void cpp_note_forked() { examlens::note_forked(); }
