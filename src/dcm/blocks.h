#ifndef EXAMLENS_DCM_BLOCKS_H
#define EXAMLENS_DCM_BLOCKS_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/responses.h"

namespace examlens::dcm {

// Kernels work on this many candidates at once, one in each vector lane.
constexpr std::size_t kLanes = 16;
using LaneBits = std::uint16_t;
constexpr LaneBits kAllLanes = (1U << kLanes) - 1;

// A block's responses to one item.
struct Answers {
  LaneBits right;
  LaneBits seen;
};

// Candidates of one group. Lanes from `size` on repeat the last candidate with
// no weight, so that they need no special treatment.
struct Block {
  std::array<std::uint32_t, kLanes> rows;
  std::array<double, kLanes> weights;
  std::size_t size;
  std::size_t group;
};

// `groups` (from 0) and `weights` are null where there are none.
struct Sample {
  Responses responses;
  const int* groups;
  const double* weights;
};

// The responses as bits, sorted so that a block's candidates share a group and
// tend to share a booklet. Candidates who answered nothing, or have a weight of
// 0, are in no block.
class Blocks {
 public:
  Blocks(const Sample& sample, int threads);

  std::size_t size() const { return blocks_.size(); }
  const Block& operator[](const std::size_t i) const { return blocks_[i]; }
  const Answers* answers(const std::size_t block) const {
    return &answers_[block * items_];
  }

 private:
  void form_blocks(const Sample& sample);
  void pack(const Responses& responses, std::size_t first, std::size_t last);

  std::size_t items_;
  std::vector<Block> blocks_;
  std::vector<Answers> answers_;
};

}  // namespace examlens::dcm

#endif
