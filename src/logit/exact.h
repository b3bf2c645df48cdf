// The exact distribution of one sufficient statistic given the others, by the
// shift algorithm of Hirji, Mehta and Patel (1987).
#ifndef EXAMLENS_LOGIT_EXACT_H
#define EXAMLENS_LOGIT_EXACT_H

#include <cstdint>
#include <vector>

#include "logit/distribution.h"
#include "support/monitor.h"

namespace examlens::logit {

// Rows with equal predictors. All values are whole numbers of 0 or more.
struct Pattern {
  std::int64_t trials;
  std::int64_t events;
  std::int64_t tested;
  std::vector<std::int64_t> nuisance;  // the intercept among them
};

using Stratum = std::vector<Pattern>;

// Upper bounds on what exact_distribution() would take, found without it.
struct ExactCost {
  double bytes = 0;
  double moves = 0;   // from one state to another
  bool packs = true;  // whether a state fits in one number, as it must
};

ExactCost exact_cost(const std::vector<Stratum>& strata, Monitor& monitor);

// Of the tested statistic less its observed value, among the outcomes that
// leave every stratum's nuisance statistics as observed.
Distribution exact_distribution(const std::vector<Stratum>& strata,
                                Monitor& monitor);

}  // namespace examlens::logit

#endif
