#include "logit/distribution.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace examlens::logit {

namespace {

using Numbers = std::vector<double>;

// The product of two numbers this far below 1, in logs, does not underflow.
constexpr double kWidestSpan = 340;
// Terms this far below the largest, in logs, vanish beside any tail that a
// limit can ask for.
constexpr double kNegligible = -70;

// Neighbouring counts, near enough in size to be held as shares of the largest.
struct Run {
  std::size_t start;
  double log_scale;
  Numbers shares;
};

Run run_from(const Numbers& log_counts, const std::size_t start) {
  double low = -kLogZero;
  double high = kLogZero;
  std::size_t end = start;
  for (; end < log_counts.size(); ++end) {
    const double next = log_counts[end];
    if (next == kLogZero) continue;
    if (std::max(high, next) - std::min(low, next) > kWidestSpan) break;
    low = std::min(low, next);
    high = std::max(high, next);
  }
  Run run{start, high, Numbers(end - start)};
  for (std::size_t i = start; i < end; ++i) {
    run.shares[i - start] = std::exp(log_counts[i] - high);
  }
  return run;
}

std::vector<Run> runs_of(const Numbers& log_counts) {
  std::vector<Run> runs;
  for (std::size_t start = 0; start < log_counts.size();
       start += runs.back().shares.size()) {
    runs.push_back(run_from(log_counts, start));
  }
  return runs;
}

void add_product(const Run& left, const Run& right, Numbers& log_counts,
                 Monitor& monitor) {
  const std::size_t size = right.shares.size();
  const double* const shares = right.shares.data();
  Numbers sums(left.shares.size() + size - 1);
  for (std::size_t i = 0; i < left.shares.size(); ++i) {
    const double factor = left.shares[i];
    double* const out = &sums[i];
#pragma omp simd
    for (std::size_t j = 0; j < size; ++j) out[j] += factor * shares[j];
    if (i % 256 == 0) monitor.poll();
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    add_in_logs(log_counts[left.start + right.start + i],
                std::log(sums[i]) + left.log_scale + right.log_scale);
  }
}

// The distribution under a log odds ratio, as sums of its weights, and of those
// times the statistic. Both tails hold the observed value, which adds nothing
// to their moments.
struct Tilted {
  double total = 0;
  double at_most = 0;
  double at_least = 0;
  double moment_below = 0;
  double moment_above = 0;
  double square = 0;

  double mean() const { return (moment_below + moment_above) / total; }
};

Tilted tilt(const Distribution& distribution, const double log_odds_ratio) {
  const Numbers& log_counts = distribution.log_counts;
  const auto value_at = [&](const std::size_t i) {
    return static_cast<double>(distribution.first +
                               static_cast<std::int64_t>(i));
  };
  double top = kLogZero;
  for (std::size_t i = 0; i < log_counts.size(); ++i) {
    top = std::max(top, log_counts[i] + log_odds_ratio * value_at(i));
  }
  Tilted sums;
  for (std::size_t i = 0; i < log_counts.size(); ++i) {
    const double value = value_at(i);
    const double log_weight = log_counts[i] + log_odds_ratio * value - top;
    if (log_weight < kNegligible) continue;
    const double weight = std::exp(log_weight);
    sums.total += weight;
    sums.square += weight * value * value;
    (value < 0 ? sums.moment_below : sums.moment_above) += weight * value;
    if (value <= 0) sums.at_most += weight;
    if (value >= 0) sums.at_least += weight;
  }
  return sums;
}

// A rising function at one point.
struct Tangent {
  double height;
  double slope;
};

// Newton's method, in steps of limited length and within a bracket.
template <typename Function>
double solve(const Function& function, double at) {
  double low = kLogZero;
  double high = -kLogZero;
  for (int round = 0; round < 200; ++round) {
    const Tangent tangent = function(at);
    const double step = -tangent.height / tangent.slope;
    if (std::abs(step) < 1e-8 && std::abs(tangent.height) < 1e-6)
      return at + step;
    (tangent.height < 0 ? low : high) = at;
    const double reach = 2 + std::abs(at);
    const double next = std::abs(step) < reach
                            ? at + step
                            : at - std::copysign(reach, tangent.height);
    at = next > low && next < high ? next : (low + high) / 2;
  }
  return at;
}

double conditional_estimate(const Distribution& distribution) {
  const auto mean = [&](const double at) {
    const Tilted sums = tilt(distribution, at);
    return Tangent{sums.mean(),
                   sums.square / sums.total - sums.mean() * sums.mean()};
  };
  return solve(mean, 0);
}

// Tails are solved for in logs, in which they are nearer to straight lines.
double lower_limit(const Distribution& distribution, const double tail,
                   const double start) {
  const auto excess = [&](const double at) {
    const Tilted sums = tilt(distribution, at);
    return Tangent{std::log(sums.at_least / sums.total / tail),
                   sums.moment_above / sums.at_least - sums.mean()};
  };
  return solve(excess, start);
}

double upper_limit(const Distribution& distribution, const double tail,
                   const double start) {
  const auto excess = [&](const double at) {
    const Tilted sums = tilt(distribution, at);
    return Tangent{-std::log(sums.at_most / sums.total / tail),
                   sums.mean() - sums.moment_below / sums.at_most};
  };
  return solve(excess, start);
}

// The p-value sums the values that are no more likely than the observed one,
// give or take rounding.
void add_p_values(const Distribution& distribution, ExactInference& result) {
  const Numbers& log_counts = distribution.log_counts;
  const double observed = log_counts[-distribution.first];
  const double top = *std::max_element(log_counts.begin(), log_counts.end());
  double total = 0;
  double unlikely = 0;
  for (const double log_count : log_counts) {
    if (log_count < observed + kNegligible) continue;
    const double weight = std::exp(log_count - top);
    total += weight;
    if (log_count <= observed + 1e-7) unlikely += weight;
  }
  result.p = unlikely / total;
  result.mid_p = result.p - std::exp(observed - top) / total / 2;
}

}  // namespace

void add_in_logs(double& total, const double term) {
  const double low = std::min(total, term);
  total = std::max(total, term);
  if (low - total > kNegligible) total += std::log1p(std::exp(low - total));
}

// Sums of products need no exponential for each pair, if taken run by run.
Distribution convolve(const Distribution& left, const Distribution& right,
                      Monitor& monitor) {
  Distribution sum{
      left.first + right.first,
      Numbers(left.log_counts.size() + right.log_counts.size() - 1, kLogZero)};
  const std::vector<Run> right_runs = runs_of(right.log_counts);
  for (const Run& left_run : runs_of(left.log_counts)) {
    for (const Run& right_run : right_runs) {
      add_product(right_run, left_run, sum.log_counts, monitor);
    }
  }
  return sum;
}

// At either end of the distribution the conditional likelihood has no peak,
// and the median unbiased estimate stands in.
ExactInference infer(const Distribution& distribution, const double level) {
  const auto size = static_cast<std::int64_t>(distribution.log_counts.size());
  const bool lowest = distribution.first == 0;
  const bool highest = distribution.first + size == 1;
  ExactInference result{std::nan(""), kLogZero, -kLogZero, 1, 0.5};
  if (lowest && highest) return result;
  result.estimate = lowest    ? upper_limit(distribution, 0.5, 0)
                    : highest ? lower_limit(distribution, 0.5, 0)
                              : conditional_estimate(distribution);
  const double tail = (1 - level) / 2;
  if (!lowest) result.low = lower_limit(distribution, tail, result.estimate);
  if (!highest) result.high = upper_limit(distribution, tail, result.estimate);
  add_p_values(distribution, result);
  return result;
}

}  // namespace examlens::logit
