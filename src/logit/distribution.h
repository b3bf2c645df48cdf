// The distribution of a whole-numbered statistic, in counts too large for
// anything but logs; and exact inference from it.
#ifndef EXAMLENS_LOGIT_DISTRIBUTION_H
#define EXAMLENS_LOGIT_DISTRIBUTION_H

#include <cstdint>
#include <limits>
#include <vector>

#include "support/monitor.h"

namespace examlens::logit {

constexpr double kLogZero = -std::numeric_limits<double>::infinity();

void add_in_logs(double& total, double term);

// The log of the number of outcomes that give each value from `first` on. The
// first and the last value are possible.
struct Distribution {
  std::int64_t first = 0;
  std::vector<double> log_counts = {0};
};

// That of the sum of two independent statistics.
Distribution convolve(const Distribution& left, const Distribution& right,
                      Monitor& monitor);

// Estimates and limits are log odds ratios.
struct ExactInference {
  double estimate;  // NaN if only one value is possible
  double low;
  double high;
  double p;
  double mid_p;
};

// For a statistic that was observed to be 0.
ExactInference infer(const Distribution& distribution, double level);

}  // namespace examlens::logit

#endif
