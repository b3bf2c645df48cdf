#include "rdp/claims.h"

#include <algorithm>
#include <cmath>

namespace examlens::rdp {

namespace {

// In standard deviations from the mean of the candidate's traits.
constexpr double kMargin = 0.25;

// Below this, the order of the attributes is rounding error.
constexpr double kNegligible = 1e-6;

// One kind of claim, for one candidate.
class Chances {
 public:
  Chances(const Readings& readings, const ClaimKind kind, const std::size_t row)
      : readings_(readings),
        strength_(kind == ClaimKind::kStrength),
        row_(row),
        flat_(readings.classes.heights.rows > 0 ? flat_profile() : 0) {}

  double of(const std::size_t k) const {
    if (readings_.traits.error.rows == 0) return by_classes(k);
    if (readings_.classes.mastery.rows == 0) return by_traits(k);
    const double classes = by_classes(k);
    const double traits =
        std::min(by_traits(k), readings_.anchored ? 1 : classes);
    return traits + readings_.class_weight * (classes - traits);
  }

 private:
  // Who masters everything has no strength, and who masters nothing no
  // weakness.
  double flat_profile() const {
    const Table& heights = readings_.classes.heights;
    return std::exp(heights(row_, strength_ ? 2 : 1) - heights(row_, 0));
  }

  double by_classes(const std::size_t k) const {
    const double mastery = readings_.classes.mastery(row_, k);
    return std::max((strength_ ? mastery : 1 - mastery) - flat_, 0.0);
  }

  double by_traits(const std::size_t k) const {
    const double deviation = readings_.traits.deviation(row_, k);
    const double shortfall = kMargin - (strength_ ? deviation : -deviation);
    const double error = readings_.traits.error(row_, k);
    return std::erfc(shortfall / (error * std::sqrt(2.0))) / 2;
  }

  const Readings& readings_;
  const bool strength_;
  const std::size_t row_;
  const double flat_;
};

}  // namespace

Claim likeliest_claim(const Readings& readings, const ClaimKind kind,
                      const std::size_t row) {
  const Chances chances(readings, kind, row);
  const std::size_t count = std::max(readings.classes.mastery.attributes,
                                     readings.traits.error.attributes);
  Claim best = {0, chances.of(0)};
  for (std::size_t k = 1; k < count; ++k) {
    const double chance = chances.of(k);
    if (chance > best.chance) best = {static_cast<int>(k), chance};
  }
  if (best.chance <= kNegligible) best.attribute = -1;
  return best;
}

}  // namespace examlens::rdp
