// The tests of differential functioning, for many units that share predictors.
// A unit is an exam, a station or an item.
#ifndef EXAMLENS_LOGIT_SCREEN_H
#define EXAMLENS_LOGIT_SCREEN_H

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/monitor.h"
#include "support/responses.h"

namespace examlens::logit {

// A value for each cell: a level's code from 1, the first being the reference,
// or a measurement if `levels` is 0.
struct Indicator {
  const double* values;
  int levels;

  int slots() const { return levels > 0 ? levels : 1; }
};

// Candidates with equal predictors share a cell. Matrices have a row for each
// cell, and are stored by column.
struct Sheet {
  Responses outcomes;
  const int* cell;        // of each candidate, from 1
  const double* weights;  // of each candidate; or null
  bool sampling;
  std::ptrdiff_t cells;
  // The matching scores, and after them any columns that bend their curve.
  const double* matching;
  std::ptrdiff_t scores;
  std::ptrdiff_t bends;
  const double* observed;  // the scores before any correction for error
  std::vector<Indicator> indicators;
  const int* raters;  // of each cell, from 1; or null
  bool interactions;  // whether to test them
  double root;        // the normal quantile of profile limits
};

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

// The R code words a reason for each of these, in this order.
enum Obstacle : std::uint8_t {
  kNone,
  kNoOutcomes,
  kOneOutcome,
  kDecidedByScores,
  kOneGroup,
  kAliased,
  kNoConvergence
};

struct UnitResult {
  double used = 0;  // candidates
  double weight = 0;
  double null_likelihood = kUnknown;
  double rater_sd = kUnknown;
  std::vector<double> slopes;  // of the matching scores
};

struct IndicatorResult {
  int obstacle = kNone;
  int separated = 0;  // 1 with the interactions; 2 without them too
  double df_uniform = kUnknown;
  double ratio_uniform = kUnknown;
  double wald_uniform = kUnknown;
  double df_nonuniform = kUnknown;
  double ratio_nonuniform = kUnknown;
  // Log-likelihoods without the indicator, and with it and its interactions.
  double likelihood_without = kUnknown;
  double likelihood_crossed = kUnknown;
};

// A level against the first level that the unit has; or one unit of a
// measurement. Limits are given only where Wald's would mislead.
struct LevelResult {
  double events = 0;
  double nonevents = 0;
  double count = 0;  // with no weights
  double passes = 0;
  double estimate = kUnknown;
  double error = kUnknown;
  double low = kUnknown;
  double high = kUnknown;
  double rate_difference = kUnknown;
};

// Indicators vary fastest, and levels fastest of all.
struct Screening {
  std::vector<UnitResult> units;
  std::vector<IndicatorResult> indicators;
  std::vector<LevelResult> levels;
};

Screening screen(const Sheet& sheet, int threads, Monitor& monitor);

}  // namespace examlens::logit

#endif
