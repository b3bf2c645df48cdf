#include "logit/distribution.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "logit/root.h"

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

// The distribution under a log odds ratio: its mean, and its two tails, both of
// which hold the observed value.
struct Tilted {
  double mean = 0;
  double at_most = 0;
  double at_least = 0;
};

Tilted tilt(const Distribution& distribution, const double log_odds_ratio) {
  const Numbers& log_counts = distribution.log_counts;
  const auto first = static_cast<double>(distribution.first);
  double top = kLogZero;
  double value = first;
  for (const double log_count : log_counts) {
    top = std::max(top, log_count + log_odds_ratio * value++);
  }
  Tilted sums;
  double total = 0;
  value = first - 1;
  for (const double log_count : log_counts) {
    const double log_weight = log_count + log_odds_ratio * ++value - top;
    if (log_weight < kNegligible) continue;
    const double weight = std::exp(log_weight);
    total += weight;
    sums.mean += weight * value;
    if (value <= 0) sums.at_most += weight;
    if (value >= 0) sums.at_least += weight;
  }
  return {sums.mean / total, sums.at_most / total, sums.at_least / total};
}

// The zero of a rising function, bracketed by growing steps from `start`.
template <typename Excess>
double solve(const Excess& excess, const double start) {
  Probe older{start, excess(start)};
  for (double step = older.excess < 0 ? 0.25 : -0.25;; step *= 2) {
    const Probe newer{older.value + step, excess(older.value + step)};
    if (!(older.excess * newer.excess > 0)) {
      return find_crossing(excess, older, newer, 1e-11);
    }
    older = newer;
  }
}

// Tails are solved for in logs, in which they are nearer to straight lines.
double lower_limit(const Distribution& distribution, const double tail,
                   const double start) {
  return solve(
      [&](const double at) {
        return std::log(tilt(distribution, at).at_least / tail);
      },
      start);
}

double upper_limit(const Distribution& distribution, const double tail,
                   const double start) {
  return solve(
      [&](const double at) {
        return -std::log(tilt(distribution, at).at_most / tail);
      },
      start);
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
  const auto mean = [&](const double at) {
    return tilt(distribution, at).mean;
  };
  result.estimate = lowest    ? upper_limit(distribution, 0.5, 0)
                    : highest ? lower_limit(distribution, 0.5, 0)
                              : solve(mean, 0);
  const double tail = (1 - level) / 2;
  if (!lowest) result.low = lower_limit(distribution, tail, result.estimate);
  if (!highest) result.high = upper_limit(distribution, tail, result.estimate);
  add_p_values(distribution, result);
  return result;
}

}  // namespace examlens::logit
