// Where a function of one number crosses zero.
#ifndef EXAMLENS_LOGIT_ROOT_H
#define EXAMLENS_LOGIT_ROOT_H

#include <cmath>

namespace examlens::logit {

struct Probe {
  double value;
  double excess;  // the function there
};

// False position between two probes of opposite sign, halving the excess of an
// end that stays (the Illinois rule).
template <typename Excess>
double find_crossing(const Excess& excess, Probe older, Probe newer,
                     const double tolerance) {
  for (int round = 0; round < 100 && std::abs(newer.excess) > tolerance;
       ++round) {
    const double share = std::isfinite(newer.excess - older.excess)
                             ? newer.excess / (newer.excess - older.excess)
                             : 0.5;
    const double value = newer.value + share * (older.value - newer.value);
    const Probe probe{value, excess(value)};
    if (probe.excess * newer.excess < 0) {
      older = newer;
    } else {
      older.excess /= 2;
    }
    newer = probe;
  }
  return newer.value;
}

}  // namespace examlens::logit

#endif
