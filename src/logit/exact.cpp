#include "logit/exact.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <unordered_map>
#include <utility>

namespace examlens::logit {

namespace {

using Whole = std::int64_t;

// The logs of `trials` choose k, for k from `fewest` to `most`, as shares of
// the first: a factor that all outcomes share changes no probability.
std::vector<double> log_binomials(const Whole trials, const Whole fewest,
                                  const Whole most) {
  std::vector<double> result;
  double log_ways = 0;
  for (Whole k = fewest; k <= most; ++k) {
    result.push_back(log_ways);
    log_ways +=
        std::log(static_cast<double>(trials - k) / static_cast<double>(k + 1));
  }
  return result;
}

// Takes in a stratum's patterns one by one. A state packs into one number what
// each nuisance statistic still lacks, and above those the tested sum so far.
class Shift {
 public:
  explicit Shift(const Stratum& stratum) {
    const std::size_t size = stratum.front().nuisance.size();
    observed_.resize(size);
    within_reach_.resize(size);
    for (const Pattern& pattern : stratum) {
      observed_tested_ += pattern.events * pattern.tested;
      for (std::size_t k = 0; k < size; ++k) {
        observed_[k] += pattern.events * pattern.nuisance[k];
        within_reach_[k] += pattern.trials * pattern.nuisance[k];
      }
    }
    states_[pack(observed_, 0)] = 0;
  }

  void take(const Pattern& pattern, Monitor& monitor) {
    for (std::size_t k = 0; k < observed_.size(); ++k) {
      within_reach_[k] -= pattern.trials * pattern.nuisance[k];
    }
    const auto [first, last] = events_from_any_state(pattern);
    const std::vector<double> ways = log_binomials(pattern.trials, first, last);
    const Whole move = pack({}, pattern.tested) - pack(pattern.nuisance, 0);
    States next(states_.size());
    std::size_t done = 0;
    for (const auto& [state, log_count] : states_) {
      const auto [fewest, most] = feasible_events(state, pattern);
      for (Whole events = fewest; events <= most; ++events) {
        const auto slot = next.try_emplace(state + events * move, kLogZero);
        add_in_logs(slot.first->second, log_count + ways[events - first]);
      }
      if (++done % 64 == 0) monitor.poll();
    }
    states_ = std::move(next);
  }

  // Once every pattern is in, nothing is lacking.
  Distribution distribution() const {
    const auto [low, high] =
        std::minmax_element(states_.begin(), states_.end());
    const Whole unit = pack({}, 1);
    Distribution result{
        low->first / unit - observed_tested_,
        std::vector<double>((high->first - low->first) / unit + 1, kLogZero)};
    for (const auto& [state, log_count] : states_) {
      result.log_counts[(state - low->first) / unit] = log_count;
    }
    return result;
  }

 private:
  using States = std::unordered_map<Whole, double>;

  Whole pack(const std::vector<Whole>& nuisance, const Whole tested) const {
    Whole state = tested;
    for (std::size_t k = observed_.size(); k-- > 0;) {
      state = state * (observed_[k] + 1) + (nuisance.empty() ? 0 : nuisance[k]);
    }
    return state;
  }

  // The events that overshoot no statistic, and leave each within the reach of
  // the patterns to come.
  std::pair<Whole, Whole> feasible_events(Whole state,
                                          const Pattern& pattern) const {
    Whole fewest = 0;
    Whole most = pattern.trials;
    for (std::size_t k = 0; k < observed_.size(); ++k) {
      const Whole lacking = state % (observed_[k] + 1);
      const Whole value = pattern.nuisance[k];
      state /= observed_[k] + 1;
      if (value == 0) continue;
      most = std::min(most, lacking / value);
      fewest =
          std::max(fewest, (lacking - within_reach_[k] + value - 1) / value);
    }
    return {fewest, most};
  }

  std::pair<Whole, Whole> events_from_any_state(const Pattern& pattern) const {
    std::pair<Whole, Whole> range = {pattern.trials, 0};
    for (const auto& entry : states_) {
      const auto [fewest, most] = feasible_events(entry.first, pattern);
      range = {std::min(range.first, fewest), std::max(range.second, most)};
    }
    return range;
  }

  std::vector<Whole> observed_;
  std::vector<Whole> within_reach_;
  Whole observed_tested_ = 0;
  States states_;
};

}  // namespace

// Strata are independent, so the distribution of their sum is a convolution.
Distribution exact_distribution(const std::vector<Stratum>& strata,
                                Monitor& monitor) {
  Distribution total;
  for (const Stratum& stratum : strata) {
    Shift shift(stratum);
    for (const Pattern& pattern : stratum) shift.take(pattern, monitor);
    total = convolve(total, shift.distribution(), monitor);
  }
  return total;
}

}  // namespace examlens::logit
