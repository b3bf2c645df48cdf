// Logistic models as callers see them: plain arrays in, and estimates out on
// the scale of the columns as given. Matrices are stored by column.
#ifndef EXAMLENS_LOGIT_MODEL_H
#define EXAMLENS_LOGIT_MODEL_H

#include <cstddef>
#include <string>
#include <vector>

#include "support/monitor.h"

namespace examlens::logit {

using Numbers = std::vector<double>;

struct Problem {
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
  const double* x;
  bool intercept;         // whether the first column is all ones
  const int* outcome;     // 0 or 1
  const double* weights;  // positive; or null
  bool sampling;          // whether they are sampling weights
  const double* offset;   // or null
  const int* raters;      // codes from 1; or null
  std::string method;     // "auto", "ml" or "firth"
};

// Aliased columns have zeros throughout.
struct Estimates {
  Numbers coefficients;
  Numbers covariance;
  Numbers model_covariance;  // the inverse information
  std::vector<int> aliased;
  Numbers directions;  // of separation: a column for each
  Numbers log_odds;    // for a rater with no effect
  std::ptrdiff_t separated_rows = 0;
  double log_likelihood = 0;
  double plain_log_likelihood = 0;  // the supremum with no raters
  double null_log_likelihood = 0;
  bool firth = false;
  bool converged = false;
  int nodes = 0;
  double rater_sd = 0;
  Numbers rater_effects;
  Numbers rater_errors;
};

Estimates estimate(const Problem& problem, Monitor& monitor);

// For each block of column numbers in turn: the degrees of freedom, and the
// likelihood-ratio, score and Wald statistics.
Numbers test_blocks(const Problem& problem,
                    const std::vector<std::vector<int>>& blocks,
                    Monitor& monitor);

// For each column of `contrasts` in turn, the lower and the upper limit at
// which the root of the likelihood-ratio statistic is the matching `roots`.
Numbers profile_limits(const Problem& problem, const double* contrasts,
                       const Numbers& roots, Monitor& monitor);

}  // namespace examlens::logit

#endif
