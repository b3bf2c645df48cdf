#include "dcm/margins.h"

#include <Eigen/Core>
#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "dcm/dense.h"

namespace examlens::dcm {

namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// How many candidates saw all the items of two margins. Each word holds 64
// patterns of seen items, and a pattern that n candidates share is entered once
// for each binary digit of n, so booklets take only a few words.
class Overlaps {
 public:
  Overlaps(const Responses& responses, const std::vector<Margin>& margins)
      : words_(margins.size()) {
    const std::map<std::string, std::size_t> counts = patterns(responses);
    for (std::size_t digit = 1; digit <= responses.candidates; digit *= 2) {
      std::size_t entered = 0;
      for (const auto& [seen, count] : counts) {
        if ((count & digit) == 0) continue;
        if (entered % 64 == 0) add_word(digit);
        enter(seen, margins, entered++ % 64);
      }
    }
  }

  double operator()(const std::size_t a, const std::size_t b) const {
    std::size_t count = 0;
    for (std::size_t w = 0; w < worth_.size(); ++w) {
      count += worth_[w] * __builtin_popcountll(words_[a][w] & words_[b][w]);
    }
    return static_cast<double>(count);
  }

 private:
  static std::map<std::string, std::size_t> patterns(const Responses& all) {
    std::vector<std::size_t> incomplete;
    for (std::size_t j = 0; j < all.items; ++j) {
      if (all.has_missing(j)) incomplete.push_back(j);
    }
    std::map<std::string, std::size_t> counts;
    std::string seen(all.items, 1);
    for (std::size_t row = 0; row < all.candidates; ++row) {
      for (const std::size_t j : incomplete) {
        seen[j] = static_cast<char>(all.item(j)[row] != kMissing);
      }
      ++counts[seen];
    }
    return counts;
  }

  void add_word(const std::size_t worth) {
    worth_.push_back(worth);
    for (std::vector<std::uint64_t>& words : words_) words.push_back(0);
  }

  void enter(const std::string& seen, const std::vector<Margin>& margins,
             const std::size_t bit) {
    for (std::size_t a = 0; a < margins.size(); ++a) {
      const auto both = static_cast<std::uint64_t>(seen[margins[a].first] &
                                                   seen[margins[a].second]);
      words_[a].back() |= both << bit;
    }
  }

  std::vector<std::size_t> worth_;
  std::vector<std::vector<std::uint64_t>> words_;
};

// The covariance matrix of the margins' observed rates, in its lower triangle.
class Covariance {
 public:
  Covariance(const Margins& model, const Responses& responses,
             const Dense& dense, Monitor& monitor)
      : model_(model),
        size_(static_cast<Index>(model.margins.size())),
        monitor_(monitor),
        matrix_(MatrixXd::Zero(size_, size_)) {
    add_classes(dense);
    share_items(responses.items);
    allow_for_samples(Overlaps(responses, model_.margins));
  }

  MatrixView view() { return {matrix_.data(), size_, size_}; }

 private:
  void add_classes(const Dense& dense) {
    constexpr Index kAtOnce = 128;
    const auto classes = static_cast<Index>(model_.classes);
    const Eigen::Map<const MatrixXd> by_class(model_.by_class, size_, classes);
    const Eigen::Map<const VectorXd> proportions(model_.proportions, classes);
    means_ = by_class * proportions;
    for (Index c = 0; c < classes; c += kAtOnce) {
      const Index width = std::min(kAtOnce, classes - c);
      MatrixXd scaled = by_class.middleCols(c, width) *
                        proportions.segment(c, width).cwiseSqrt().asDiagonal();
      dense.add_square({scaled.data(), size_, width}, 1, view());
    }
  }

  // So far every item counts as answered afresh in each margin. But an answer
  // times itself is that answer, so margins that share an item have the mean
  // product of the items in either.
  void share_items(const std::size_t items) {
    std::vector<Index> own(items);
    for (Index a = 0; a < size_; ++a) {
      const Margin& m = model_.margins[a];
      if (m.first == m.second) own[m.first] = a;
    }
    for (Index b = 0; b < size_; ++b) {
      const Margin& n = model_.margins[b];
      for (Index a = b; a < size_; ++a) {
        const Margin& m = model_.margins[a];
        const bool has_first = n.first == m.first || n.first == m.second;
        const bool has_second = n.second == m.first || n.second == m.second;
        if (has_first && has_second) {
          matrix_(a, b) = means_[a];
        } else if (has_first || has_second) {
          matrix_(a, b) = matrix_(a, own[has_first ? n.second : n.first]);
        }
      }
    }
  }

  void allow_for_samples(const Overlaps& overlaps) {
    VectorXd sizes(size_);
    for (Index a = 0; a < size_; ++a) sizes[a] = overlaps(a, a);
    for (Index b = 0; b < size_; ++b) {
      for (Index a = b; a < size_; ++a) {
        matrix_(a, b) = (matrix_(a, b) - means_[a] * means_[b]) *
                        overlaps(a, b) / (sizes[a] * sizes[b]);
      }
      monitor_.poll();
    }
  }

  const Margins& model_;
  Index size_;
  Monitor& monitor_;
  MatrixXd matrix_;
  VectorXd means_;
};

}  // namespace

bool whiten(const Margins& model, const Responses& responses,
            double* const columns, const std::size_t count, const int threads,
            Monitor& monitor) {
  const Dense dense(threads, monitor);
  Covariance covariance(model, responses, dense, monitor);
  return dense.whiten(covariance.view(),
                      {columns, static_cast<Index>(model.margins.size()),
                       static_cast<Index>(count)});
}

}  // namespace examlens::dcm
