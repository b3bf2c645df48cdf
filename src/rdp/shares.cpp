#include "rdp/shares.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "rdp/ranks.h"
#include "support/parallel.h"

namespace examlens::rdp {

namespace {

// With no strength anywhere, no attribute is stronger than another.
double share_of(const double part, const double total,
                const std::size_t parts) {
  return total > 0 ? part / total : 1.0 / static_cast<double>(parts);
}

// A candidate's strength beside a centre is a straight line in a part that only
// the centre decides, so each is worked out once for all the others.
struct Line {
  double offset;
  double factor;

  double at(const double group_part) const {
    return offset + factor * group_part;
  }
};

Line own_line(const Transform transform, const double p) {
  return transform == Transform::kShift ? Line{p, 1} : Line{0, std::exp(p)};
}

// Taking 1 less the centre first keeps a tiny probability from being lost
// beside a centre of 1.
double group_part(const Transform transform, const double center) {
  return transform == Transform::kShift ? 1 - center : std::exp(-center);
}

using Lines = std::vector<Line>;

// Percentiles of a candidate's shares over a group's bootstrap centres, if it
// has any.
class BootstrapLimits {
 public:
  BootstrapLimits(const Reference& reference, const Transform transform)
      : totals_(reference.draws.rows),
        shares_(reference.draws.rows),
        kept_(reference.draws.rows) {
    const Table& draws = reference.draws;
    for (std::size_t k = 0; k < draws.attributes; ++k) {
      Vector& parts = group_parts_.emplace_back(draws.rows);
      for (std::size_t d = 0; d < draws.rows; ++d) {
        parts[d] = group_part(transform, draws(d, k));
      }
    }
    const auto rank = static_cast<std::size_t>(std::max(
        1.0, std::round(reference.tail * static_cast<double>(draws.rows + 1))));
    const Lines typical(draws.attributes, own_line(transform, 0.5));
    fill_totals(typical);
    for (std::size_t k = 0; k < draws.attributes; ++k) {
      fill_shares(typical[k], k);
      lower_.emplace_back(shares_, rank);
      upper_.emplace_back(shares_, rank);
    }
  }

  void write(const Lines& lines, const Bars& bar) {
    fill_totals(lines);
    for (std::size_t k = 0; k < group_parts_.size(); ++k) {
      fill_shares(lines[k], k);
      bar.low[k] = lower_[k].find(shares_, kept_);
      bar.high[k] = upper_[k].find(shares_, kept_);
    }
  }

 private:
  void fill_totals(const Lines& lines) {
    const std::size_t draws = totals_.size();
    double* const totals = totals_.data();
    std::fill_n(totals, draws, 0);
    for (std::size_t k = 0; k < group_parts_.size(); ++k) {
      const Line line = lines[k];
      const double* const parts = group_parts_[k].data();
#pragma omp simd
      for (std::size_t d = 0; d < draws; ++d) totals[d] += line.at(parts[d]);
    }
    has_zero_total_ = std::find(totals, totals + draws, 0) != totals + draws;
  }

  // share_of() for every draw. Its test would keep the loop from vectorising.
  void fill_shares(const Line line, const std::size_t k) {
    const std::size_t draws = totals_.size();
    const double* const totals = totals_.data();
    const double* const parts = group_parts_[k].data();
    double* const shares = shares_.data();
#pragma omp simd
    for (std::size_t d = 0; d < draws; ++d)
      shares[d] = line.at(parts[d]) / totals[d];
    for (std::size_t d = 0; has_zero_total_ && d < draws; ++d) {
      shares[d] = share_of(line.at(parts[d]), totals[d], group_parts_.size());
    }
  }

  std::vector<Vector> group_parts_;
  std::vector<RankFinder<std::less<>>> lower_;
  std::vector<RankFinder<std::greater<>>> upper_;
  Vector totals_;
  bool has_zero_total_ = false;
  Vector shares_;
  Vector kept_;
};

class BarMaker {
 public:
  explicit BarMaker(const Profiles& profiles)
      : mastery_(profiles.mastery),
        relative_(profiles.relative),
        references_(profiles.references),
        transform_(profiles.transform),
        lines_(mastery_.attributes),
        strengths_(mastery_.attributes),
        slope_(mastery_.attributes) {
    for (const Reference& reference : references_) {
      bootstraps_.emplace_back(reference, transform_);
    }
  }

  void write(std::size_t row, const Bars& bars);

 private:
  void write_self(std::size_t row, const Bars& bar) const;
  void write_against(const Reference& reference, const Bars& bar);
  void delta_limits(const Reference& reference, double total, const Bars& bar);

  const Table& mastery_;
  const Table& relative_;
  const std::vector<Reference>& references_;
  Transform transform_;
  std::vector<BootstrapLimits> bootstraps_;
  Lines lines_;
  Vector strengths_;
  Vector slope_;
};

void BarMaker::write(const std::size_t row, const Bars& bars) {
  if (std::isnan(mastery_(row, 0))) return;
  write_self(row, bars);
  for (std::size_t k = 0; k < lines_.size(); ++k) {
    lines_[k] = own_line(transform_, mastery_(row, k));
  }
  for (std::size_t i = 0; i < references_.size(); ++i) {
    const Bars bar = bars.from((i + 1) * mastery_.attributes);
    write_against(references_[i], bar);
    bootstraps_[i].write(lines_, bar);
  }
}

void BarMaker::write_self(const std::size_t row, const Bars& bar) const {
  const std::size_t count = relative_.attributes;
  double total = 0;
  for (std::size_t k = 0; k < count; ++k) total += relative_(row, k);
  for (std::size_t k = 0; k < count; ++k) {
    bar.share[k] = share_of(relative_(row, k), total, count);
  }
}

void BarMaker::write_against(const Reference& reference, const Bars& bar) {
  const std::size_t count = strengths_.size();
  for (std::size_t k = 0; k < count; ++k) {
    strengths_[k] = lines_[k].at(group_part(transform_, reference.center[k]));
  }
  const double total =
      std::accumulate(strengths_.begin(), strengths_.end(), 0.0);
  for (std::size_t k = 0; k < count; ++k) {
    bar.share[k] = share_of(strengths_[k], total, count);
  }
  if (!reference.covariance.empty()) delta_limits(reference, total, bar);
}

// A share moves with the centre of every attribute, so the limits need the
// full covariance: carrying each centre's own limits over covers far too
// rarely.
void BarMaker::delta_limits(const Reference& reference, const double total,
                            const Bars& bar) {
  const std::size_t count = strengths_.size();
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < count; ++b) {
      const double pace = transform_ == Transform::kShift ? 1 : strengths_[b];
      slope_[b] = (bar.share[a] - (a == b ? 1 : 0)) * pace;
    }
    double variance = 0;
    for (std::size_t b = 0; b < count; ++b) {
      variance +=
          slope_[b] * std::inner_product(slope_.begin(), slope_.end(),
                                         &reference.covariance[b * count], 0.0);
    }
    const double margin =
        variance > 0 ? reference.quantile * std::sqrt(variance) / total : 0;
    bar.low[a] = std::max(0.0, bar.share[a] - margin);
    bar.high[a] = std::min(1.0, bar.share[a] + margin);
  }
}

}  // namespace

void write_bars(const Profiles& profiles, const std::vector<std::size_t>& rows,
                const Bars& bars, const int threads, Monitor& monitor) {
  constexpr std::size_t kBatch = 128;
  const std::size_t each =
      profiles.mastery.attributes * (profiles.references.size() + 1);
  const BarMaker prepared(profiles);
  const auto write_batch = [&](const std::size_t batch, std::size_t) {
    BarMaker maker = prepared;
    const std::size_t last = std::min(rows.size(), (batch + 1) * kBatch);
    for (std::size_t i = batch * kBatch; i < last; ++i) {
      maker.write(rows[i], bars.from(i * each));
    }
  };
  // A wave is short even if every bar has bootstrap limits.
  parallel_for((rows.size() + kBatch - 1) / kBatch, threads,
               wave_size(1e4 * static_cast<double>(kBatch * each), threads),
               monitor, write_batch);
}

Extremes find_extremes(const Table& mastery, const Table& relative,
                       const std::size_t row) {
  std::size_t top = 0;
  std::size_t bottom = 0;
  for (std::size_t k = 1; k < relative.attributes; ++k) {
    if (relative(row, k) > relative(row, top)) top = k;
    if (relative(row, k) < relative(row, bottom)) bottom = k;
  }
  const double contrast = mastery(row, top) - mastery(row, bottom);
  if (top == bottom) return {-1, -1, contrast};
  return {static_cast<int>(top), static_cast<int>(bottom), contrast};
}

}  // namespace examlens::rdp
