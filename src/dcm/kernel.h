#ifndef EXAMLENS_DCM_KERNEL_H
#define EXAMLENS_DCM_KERNEL_H

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "dcm/blocks.h"
#include "dcm/design.h"
#include "dcm/plan.h"
#include "support/processor.h"

namespace examlens::dcm {

// An exam in the form that kernels read, and how to compute on it.
struct Problem {
  Problem(Design exam_design, const Sample& sample, std::string kernel_name,
          const int thread_count)
      : design(std::move(exam_design)),
        plan(make_plan(design)),
        blocks(sample, thread_count),
        kernel(std::move(kernel_name)),
        threads(thread_count) {}

  Design design;
  Plan plan;
  Blocks blocks;
  std::string kernel;
  int threads;
};

// Consecutive blocks of one group.
struct Chunk {
  std::size_t first;
  std::size_t last;
};

// What can be known of each candidate.
enum class Score {
  kMastery,        // a column for each attribute
  kPosterior,      // a column for each class
  kCovariance,     // of two attributes' mastery, in column pair_index()
  kLogLikelihood,  // one column
  kMode            // the most probable class, and its probability
};

inline std::size_t pair_index(const std::size_t a, const std::size_t b) {
  return a < b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b;
}

inline std::size_t score_columns(const Score what, const Design& design) {
  if (what == Score::kMastery) return design.attributes();
  if (what == Score::kPosterior) return design.classes();
  if (what == Score::kMode) return 2;
  return what == Score::kCovariance ? pair_index(0, design.attributes()) : 1;
}

// A matrix to write to, stored by column.
struct Scores {
  Score what;
  std::size_t rows;
  double* values;
};

// Computes posteriors block by block. Each thread needs a kernel of its own.
class Kernel {
 public:
  virtual ~Kernel() = default;

  // Overwrites `counts` with the chunk's own; its classes are of one group.
  virtual void count(const Parameters& parameters, const Chunk& chunk,
                     Counts& counts) = 0;
  virtual void score(const Parameters& parameters, const Chunk& chunk,
                     const Scores& scores) = 0;
};

// The names of the kernels that this processor can run, the fastest last.
std::vector<std::string> available_kernels();
std::unique_ptr<Kernel> make_kernel(const Problem& problem);

std::unique_ptr<Kernel> make_avx2_kernel(const Problem& problem);
std::unique_ptr<Kernel> make_avx512_kernel(const Problem& problem);

}  // namespace examlens::dcm

#endif
