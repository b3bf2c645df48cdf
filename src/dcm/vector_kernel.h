// The kernel, written once and compiled for each instruction set. Include
// kernel_headers.h first, and this where the instruction set is switched on.
#ifndef EXAMLENS_DCM_VECTOR_KERNEL_H
#define EXAMLENS_DCM_VECTOR_KERNEL_H

#include "dcm/block_posterior.h"

namespace examlens::dcm {

template <std::size_t Width>
class VectorKernel final : public Kernel {
 public:
  explicit VectorKernel(const Problem& problem)
      : posterior_(problem),
        problem_(problem),
        right_(problem.design.cells()),
        seen_by_some_(problem.design.cells()),
        seen_by_all_(problem.plan.leaf_cells),
        classes_(problem.design.classes()) {}

  void count(const Parameters& parameters, const Chunk& chunk,
             Counts& counts) override {
    posterior_.use(parameters, problem_.blocks[chunk.first].group);
    double log_likelihood = 0;
    for (std::size_t b = chunk.first; b < chunk.last; ++b) {
      log_likelihood += count_block(b);
    }
    counts.log_likelihood = log_likelihood;
    take_totals(counts);
  }

  void score(const Parameters& parameters, const Chunk& chunk,
             const Scores& scores) override {
    posterior_.use(parameters, problem_.blocks[chunk.first].group);
    for (std::size_t b = chunk.first; b < chunk.last; ++b) {
      posterior_.compute(b, Row::all(1), classes_.data());
      write_scores(problem_.blocks[b], scores);
    }
    std::fill(classes_.begin(), classes_.end(), Total{});
  }

 private:
  using Row = Lanes<Width>;
  using Total = typename Row::Total;

  double count_block(const std::size_t b) {
    const Block& block = problem_.blocks[b];
    Row weights{};
    for (std::size_t i = 0; i < kLanes; ++i) weights.set(i, block.weights[i]);
    posterior_.compute(b, weights, classes_.data());
    for (const Leaf& leaf : problem_.plan.leaves) {
      count_leaf(leaf, problem_.blocks.answers(b));
    }
    double log_likelihood = 0;
    for (std::size_t i = 0; i < block.size; ++i) {
      log_likelihood += block.weights[i] * posterior_.log_likelihood(i);
    }
    return log_likelihood;
  }

  // Where everyone saw all of a leaf's items, they share one count of that.
  void count_leaf(const Leaf& leaf, const Answers* const answers) {
    const Row* const mass = std::as_const(posterior_).rows(leaf.mass);
    LaneBits saw_all = kAllLanes;
    for (const Item& item : leaf.items) {
      saw_all &= answers[item.index].seen;
      add_mass(mass, item.cells, answers[item.index].right,
               &right_[item.first_cell]);
    }
    if (saw_all == kAllLanes) {
      add_mass(mass, leaf.items.front().cells, kAllLanes,
               &seen_by_all_[leaf.first_cell]);
      return;
    }
    for (const Item& item : leaf.items) {
      add_mass(mass, item.cells, answers[item.index].seen,
               &seen_by_some_[item.first_cell]);
    }
  }

  EXAMLENS_INLINE void add_mass(const Row* const mass, const std::size_t cells,
                                const LaneBits lanes,
                                Total* const totals) const {
    if (lanes == 0) return;
    const Row mask = posterior_.mask(lanes);
    for (std::size_t cell = 0; cell < cells; cell += 2) {
      mask.choose(mass[cell], Row::all(0)).add_to(totals[cell]);
      mask.choose(mass[cell + 1], Row::all(0)).add_to(totals[cell + 1]);
    }
  }

  static void take(std::vector<Total>& totals, Vector& sums) {
    sums.resize(totals.size());
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = totals[i].take();
  }

  void take_totals(Counts& counts) {
    take(right_, counts.right);
    take(seen_by_some_, counts.seen);
    take(classes_, counts.classes);
    for (const Leaf& leaf : problem_.plan.leaves) {
      for (std::size_t cell = 0; cell < leaf.items.front().cells; ++cell) {
        const double shared = seen_by_all_[leaf.first_cell + cell].take();
        for (const Item& item : leaf.items) {
          counts.seen[item.first_cell + cell] += shared;
        }
      }
    }
  }

  static void write(const Row& values, const Block& block,
                    double* const column) {
    for (std::size_t i = 0; i < block.size; ++i) {
      column[block.rows[i]] = values.get(i);
    }
  }

  void write_scores(const Block& block, const Scores& scores) {
    switch (scores.what) {
      case Score::kMastery:
        return write_mastery(block, scores);
      case Score::kPosterior:
        return write_posterior(block, scores);
      case Score::kCovariance:
        return write_covariance(block, scores);
      case Score::kLogLikelihood:
        return write_log_likelihood(block, scores);
      case Score::kMode:
        return write_mode(block, scores);
    }
  }

  void write_log_likelihood(const Block& block, const Scores& scores) const {
    for (std::size_t i = 0; i < block.size; ++i) {
      scores.values[block.rows[i]] = posterior_.log_likelihood(i);
    }
  }

  // Of equally probable classes, the lowest.
  void write_mode(const Block& block, const Scores& scores) const {
    const Indices& classes = problem_.plan.halves[0].classes;
    Row mode = Row::all(0);
    Row most = Row::all(-1);
    for (std::size_t at = 0; at < classes.size(); ++at) {
      const Row mass = posterior_.class_mass(at);
      const Row here = Row::all(classes[at]);
      const Row if_tied = (mode > here).choose(here, mode);
      mode = (mass > most).choose(here, (most > mass).choose(mode, if_tied));
      most = (mass > most).choose(mass, most);
    }
    write(mode, block, scores.values);
    write(most, block, scores.values + scores.rows);
  }

  void write_mastery(const Block& block, const Scores& scores) {
    double* column = scores.values;
    for (const Sum& sum : problem_.plan.mastery) {
      // Dividing by the sum keeps rounding from giving more than 1.
      const Row* const mass = posterior_.marginalise(sum);
      write(mass[1] / (mass[0] + mass[1]), block, column);
      column += scores.rows;
    }
  }

  void write_posterior(const Block& block, const Scores& scores) const {
    const Indices& classes = problem_.plan.halves[0].classes;
    for (std::size_t at = 0; at < classes.size(); ++at) {
      write(posterior_.class_mass(at), block,
            scores.values + classes[at] * scores.rows);
    }
  }

  void write_covariance(const Block& block, const Scores& scores) const {
    const std::size_t attributes = problem_.design.attributes();
    const Indices& classes = problem_.plan.halves[0].classes;
    std::vector<Row> both(pair_index(0, attributes), Row::all(0));
    for (std::size_t at = 0; at < classes.size(); ++at) {
      const Row mass = posterior_.class_mass(at);
      for (AttributeSet a = classes[at]; a != 0; a &= a - 1) {
        for (AttributeSet b = a; b != 0; b &= b - 1) {
          Row& sum = both[pair_index(__builtin_ctz(a), __builtin_ctz(b))];
          (sum + mass).store(sum);
        }
      }
    }
    for (std::size_t b = 0; b < attributes; ++b) {
      const Row less = Row::all(-1) * both[pair_index(b, b)];
      for (std::size_t a = 0; a <= b; ++a) {
        write(both[pair_index(a, b)] + less * both[pair_index(a, a)], block,
              scores.values + pair_index(a, b) * scores.rows);
      }
    }
  }

  BlockPosterior<Width> posterior_;
  const Problem& problem_;
  std::vector<Total> right_;
  std::vector<Total> seen_by_some_;
  std::vector<Total> seen_by_all_;
  std::vector<Total> classes_;
};

}  // namespace examlens::dcm

#endif
