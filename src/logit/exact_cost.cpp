#include <algorithm>
#include <cmath>

#include "logit/algebra.h"
#include "logit/exact.h"

namespace examlens::logit {

namespace {

// A node of a hash table with its bucket, in two tables at once.
constexpr double kBytesPerState = 80;
// A distribution, its runs, and the next one.
constexpr double kBytesPerValue = 32;
// A product in a convolution, beside a move through a hash table.
constexpr double kMovesPerProduct = 0.01;

// The nuisance statistics' values, and then the tested one's.
Vector values_of(const Pattern& pattern) {
  Vector values(size_of(pattern.nuisance) + 1);
  std::copy(pattern.nuisance.begin(), pattern.nuisance.end(), values.data());
  values[values.size() - 1] = static_cast<double>(pattern.tested);
  return values;
}

// Follows the shift algorithm through a stratum, with only the ranges of the
// statistics in place of its states.
class Ranges {
 public:
  explicit Ranges(const Stratum& stratum)
      : taken_(Vector::Zero(size_of(stratum.front().nuisance) + 1)),
        to_come_(taken_),
        observed_(taken_),
        gram_(Matrix::Zero(taken_.size(), taken_.size())) {
    for (const Pattern& pattern : stratum) {
      to_come_ += static_cast<double>(pattern.trials) * values_of(pattern);
      observed_ += static_cast<double>(pattern.events) * values_of(pattern);
      most_tested_ =
          std::max(most_tested_, static_cast<double>(pattern.tested));
      events_ += static_cast<double>(pattern.events);
      nonevents_ += static_cast<double>(pattern.trials - pattern.events);
    }
  }

  // Returns how many numbers of events the pattern can have, from one state.
  double take(const Pattern& pattern) {
    const Vector values = values_of(pattern);
    double choices = static_cast<double>(pattern.trials);
    taken_ += choices * values;
    to_come_ -= choices * values;
    gram_ += product(values, values.transpose());
    const Vector widths = this->widths();
    for (Index k = 0; k + 1 < values.size(); ++k) {
      if (values[k] > 0)
        choices = std::min(choices, (widths[k] - 1) / values[k]);
    }
    return std::floor(choices) + 1;
  }

  // Statistics that the patterns so far tie to others add no states, and the
  // narrowest are the best to keep.
  double most_states() const {
    const Vector widths = this->widths();
    Indices order = sequence(0, widths.size());
    std::sort(order.begin(), order.end(), [&](const Index a, const Index b) {
      return widths[a] < widths[b];
    });
    const Indices kept = independent(pick(gram_, order, order));
    return pick(pick(widths, order), kept).prod();
  }

  double tested_values() const { return widths().tail(1)[0]; }

  // The range of the one number into which a state is packed.
  double packed_range() const {
    const Index last = taken_.size() - 1;
    return (observed_.head(last).array() + 1).prod() * (taken_[last] + 1);
  }

 private:
  // How many values each statistic can have so far. A nuisance statistic must
  // end as observed; the tested one is held only by the number of events.
  Vector widths() const {
    Vector result =
        observed_.cwiseMin(to_come_) - (observed_ - taken_).cwiseMax(0);
    const Index last = result.size() - 1;
    result[last] =
        std::min(taken_[last], most_tested_ * std::min(events_, nonevents_));
    return result.array() + 1;
  }

  Vector taken_;
  Vector to_come_;
  Vector observed_;
  Matrix gram_;
  double most_tested_ = 0;
  double events_ = 0;
  double nonevents_ = 0;
};

}  // namespace

ExactCost exact_cost(const std::vector<Stratum>& strata, Monitor& monitor) {
  ExactCost cost;
  double values = 1;
  for (const Stratum& stratum : strata) {
    Ranges ranges(stratum);
    double states = 1;
    for (const Pattern& pattern : stratum) {
      const double moves = states * ranges.take(pattern);
      states = std::min(moves, ranges.most_states());
      cost.moves += moves;
      cost.bytes = std::max(cost.bytes, kBytesPerState * states);
      monitor.poll();
    }
    cost.packs = cost.packs && ranges.packed_range() < 4e18;
    cost.moves += kMovesPerProduct * values * ranges.tested_values();
    values += ranges.tested_values() - 1;
  }
  cost.bytes += kBytesPerValue * values;
  return cost;
}

}  // namespace examlens::logit
