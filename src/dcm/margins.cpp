#include "dcm/margins.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "support/parallel.h"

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

// Works on the lower triangle in panels of columns, which can be shared among
// threads, and between which the user can interrupt.
class Whitener {
 public:
  Whitener(const Margins& model, const int threads, Monitor& monitor)
      : model_(model),
        size_(static_cast<Index>(model.margins.size())),
        threads_(threads),
        monitor_(monitor),
        matrix_(MatrixXd::Zero(size_, size_)) {}

  void fill_covariance(const Responses& responses) {
    const auto classes = static_cast<Index>(model_.classes);
    const Eigen::Map<const MatrixXd> by_class(model_.by_class, size_, classes);
    const Eigen::Map<const VectorXd> proportions(model_.proportions, classes);
    means_ = by_class * proportions;
    for (Index c = 0; c < classes; c += kPanel) {
      const Index width = std::min(kPanel, classes - c);
      const MatrixXd scaled =
          by_class.middleCols(c, width) *
          proportions.segment(c, width).cwiseSqrt().asDiagonal();
      add_products(0, scaled, 1);
    }
    share_items(responses.items);
    allow_for_samples(Overlaps(responses, model_.margins));
  }

  bool solve(Eigen::Map<MatrixXd> columns) {
    for (Index at = 0; at < size_; at += kPanel) {
      const Index width = std::min(kPanel, size_ - at);
      const Index below = size_ - at - width;
      const Eigen::LLT<MatrixXd> corner(matrix_.block(at, at, width, width));
      if (corner.info() != Eigen::Success) return false;
      const MatrixXd top =
          corner.matrixL().solve(columns.middleRows(at, width));
      columns.middleRows(at, width) = top;
      // Eigen's triangular solve is undefined for a matrix without columns.
      if (below == 0) break;
      MatrixXd across = matrix_.block(at + width, at, below, width).transpose();
      corner.matrixL().solveInPlace(across);
      const MatrixXd panel = across.transpose();
      columns.bottomRows(below).noalias() -= panel * top;
      add_products(at + width, panel, -1);
    }
    return true;
  }

 private:
  static constexpr Index kPanel = 128;

  template <typename Work>
  void each_panel(const Index first, const Work work) {
    const auto panels = (size_ - first + kPanel - 1) / kPanel;
    parallel_for(panels, threads_, std::size_t{8} * threads_, monitor_,
                 [&](const std::size_t panel, std::size_t) {
                   const Index at = first + static_cast<Index>(panel) * kPanel;
                   work(at, std::min(kPanel, size_ - at));
                 });
  }

  // Adds sign * rows * rows' to the corner that starts at `first`.
  void add_products(const Index first, const MatrixXd& rows,
                    const double sign) {
    each_panel(first, [&](const Index at, const Index width) {
      matrix_.block(at, at, size_ - at, width).noalias() +=
          sign * rows.bottomRows(size_ - at) *
          rows.middleRows(at - first, width).transpose();
    });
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
  int threads_;
  Monitor& monitor_;
  MatrixXd matrix_;
  VectorXd means_;
};

}  // namespace

bool whiten(const Margins& model, const Responses& responses,
            double* const columns, const std::size_t count, const int threads,
            Monitor& monitor) {
  Whitener whitener(model, threads, monitor);
  whitener.fill_covariance(responses);
  return whitener.solve(MatrixXd::Map(columns,
                                      static_cast<Index>(model.margins.size()),
                                      static_cast<Index>(count)));
}

}  // namespace examlens::dcm
