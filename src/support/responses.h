#ifndef EXAMLENS_SUPPORT_RESPONSES_H
#define EXAMLENS_SUPPORT_RESPONSES_H

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace examlens {

// The byte that stands for each response. Saved fits hold these values.
enum Response : std::uint8_t { kWrong = 0, kRight = 1, kMissing = 2 };
constexpr std::size_t kResponseKinds = 3;

// A view of a candidates-by-items matrix of responses, stored item by item.
struct Responses {
  const std::uint8_t* codes;
  std::size_t candidates;
  std::size_t items;

  const std::uint8_t* item(const std::size_t index) const {
    return codes + index * candidates;
  }

  bool has_missing(const std::size_t index) const {
    return std::memchr(item(index), kMissing, candidates) != nullptr;
  }
};

// Writes numbers as response codes. Returns the position of the first number
// that is not 0, 1 or missing, or `count` if there is none.
std::size_t encode_responses(const int* values, std::size_t count, int missing,
                             std::uint8_t* codes);
std::size_t encode_responses(const double* values, std::size_t count,
                             std::uint8_t* codes);

// These add up right answers, and answers of either kind, into zeroed arrays.
void count_by_item(const Responses& responses, int* right, int* answered);
void count_by_candidate(const Responses& responses, int* right, int* answered);

// `values` has `width` numbers for each candidate in turn. Adds them into
// `sums`, which has as many for each kind of Response to each item in turn.
void sum_by_response(const Responses& responses, const double* values,
                     std::size_t width, double* sums);

}  // namespace examlens

#endif
