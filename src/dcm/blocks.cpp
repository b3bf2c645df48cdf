#include "dcm/blocks.h"

#include <algorithm>
#include <tuple>

#include "support/parallel.h"

namespace examlens::dcm {

namespace {

// One bit for each 64th of the test in which a candidate answered anything.
// Being coarse on long tests, it keeps a booklet together despite omissions.
std::vector<std::uint64_t> booklet_keys(const Responses& responses) {
  std::vector<std::uint64_t> keys(responses.candidates, 0);
  std::uint64_t answered_by_all = 0;
  for (std::size_t item = 0; item < responses.items; ++item) {
    const std::uint64_t bit = std::uint64_t{1} << (item * 64 / responses.items);
    const std::uint8_t* const codes = responses.item(item);
    if (!responses.has_missing(item)) {
      answered_by_all |= bit;
      continue;
    }
    for (std::size_t row = 0; row < keys.size(); ++row) {
      keys[row] |= bit * static_cast<std::uint64_t>(codes[row] != kMissing);
    }
  }
  for (std::uint64_t& key : keys) key |= answered_by_all;
  return keys;
}

std::size_t group_of(const Sample& sample, const std::size_t row) {
  return sample.groups == nullptr ? 0 : sample.groups[row];
}

std::vector<std::uint32_t> sorted_rows(const Sample& sample) {
  const std::vector<std::uint64_t> keys = booklet_keys(sample.responses);
  std::vector<std::uint32_t> rows;
  rows.reserve(keys.size());
  for (std::uint32_t row = 0; row < keys.size(); ++row) {
    const bool counts = sample.weights == nullptr || sample.weights[row] > 0;
    if (keys[row] != 0 && counts) rows.push_back(row);
  }
  const auto precedes = [&](const std::uint32_t a, const std::uint32_t b) {
    return std::make_tuple(group_of(sample, a), keys[a], a) <
           std::make_tuple(group_of(sample, b), keys[b], b);
  };
  if (!std::is_sorted(rows.begin(), rows.end(), precedes)) {
    std::sort(rows.begin(), rows.end(), precedes);
  }
  return rows;
}

Answers pack_item(const std::uint8_t* const codes, const Block& block) {
  // Spreading the two bits of a code apart fills both masks in one word.
  constexpr std::array<std::uint32_t, 3> kSpread = {1U << 16U, 1U << 16U | 1U,
                                                    0};
  std::uint32_t both = 0;
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    both |= kSpread[codes[block.rows[lane]]] << lane;
  }
  return {static_cast<LaneBits>(both), static_cast<LaneBits>(both >> 16U)};
}

}  // namespace

Blocks::Blocks(const Sample& sample, const int threads)
    : items_(sample.responses.items) {
  form_blocks(sample);
  answers_.resize(size() * items_);
  constexpr std::size_t kBatch = 64;
  parallel_for((size() + kBatch - 1) / kBatch, threads,
               [&](const std::size_t batch, std::size_t) {
                 pack(sample.responses, batch * kBatch,
                      std::min(size(), (batch + 1) * kBatch));
               });
}

void Blocks::form_blocks(const Sample& sample) {
  const std::vector<std::uint32_t> rows = sorted_rows(sample);
  blocks_.reserve(rows.size() / kLanes + 1);
  for (const std::uint32_t row : rows) {
    const std::size_t group = group_of(sample, row);
    if (blocks_.empty() || blocks_.back().size == kLanes ||
        blocks_.back().group != group) {
      blocks_.push_back({{}, {}, 0, group});
    }
    Block& block = blocks_.back();
    block.rows[block.size] = row;
    block.weights[block.size] =
        sample.weights == nullptr ? 1.0 : sample.weights[row];
    ++block.size;
  }
  for (Block& block : blocks_) {
    std::fill(block.rows.begin() + block.size, block.rows.end(),
              block.rows[block.size - 1]);
  }
}

void Blocks::pack(const Responses& responses, const std::size_t first,
                  const std::size_t last) {
  for (std::size_t item = 0; item < items_; ++item) {
    for (std::size_t block = first; block < last; ++block) {
      answers_[block * items_ + item] =
          pack_item(responses.item(item), blocks_[block]);
    }
  }
}

}  // namespace examlens::dcm
