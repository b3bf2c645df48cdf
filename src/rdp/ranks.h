#ifndef EXAMLENS_RDP_RANKS_H
#define EXAMLENS_RDP_RANKS_H

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace examlens::rdp {

// Finds the value of a given rank, near one end, in many vectors that are
// ordered much alike. The places that led in a typical vector give a bound that
// few values beat, so only those need ordering. The answer is always exact.
template <typename Before>
class RankFinder {
 public:
  RankFinder(const std::vector<double>& typical, const std::size_t rank)
      : leaders_(typical.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    std::sort(leaders_.begin(), leaders_.end(),
              [&](const std::size_t a, const std::size_t b) {
                return Before()(typical[a], typical[b]);
              });
    leaders_.resize(rank);
  }

  // `kept` is scratch space, as long as `values`.
  double find(const std::vector<double>& values,
              std::vector<double>& kept) const {
    double bound = values[leaders_.front()];
    for (const std::size_t leader : leaders_) {
      bound = std::max(bound, values[leader], Before());
    }
    auto end = kept.begin();
    for (const double value : values) {
      *end = value;
      end += Before()(value, bound) ? 1 : 0;
    }
    const auto place = static_cast<std::ptrdiff_t>(leaders_.size()) - 1;
    if (end - kept.begin() <= place) return bound;
    std::nth_element(kept.begin(), kept.begin() + place, end, Before());
    return kept[place];
  }

 private:
  std::vector<std::size_t> leaders_;
};

}  // namespace examlens::rdp

#endif
