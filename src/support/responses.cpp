#include "support/responses.h"

#include <cmath>
#include <cstring>

namespace examlens {

namespace {

constexpr std::uint8_t kInvalid = 3;

// Has no early exit, so that the loop compiles to vector instructions.
template <typename Value, typename IsMissing>
std::size_t encode(const Value* const values, const std::size_t count,
                   const IsMissing is_missing, std::uint8_t* const codes) {
#pragma omp simd
  for (std::size_t i = 0; i < count; ++i) {
    const Value value = values[i];
    const Value other = is_missing(value) ? Value{kMissing} : Value{kInvalid};
    codes[i] = static_cast<std::uint8_t>(
        (value == kWrong) | (value == kRight) ? value : other);
  }
  const auto* const invalid =
      static_cast<const std::uint8_t*>(std::memchr(codes, kInvalid, count));
  return invalid == nullptr ? count : static_cast<std::size_t>(invalid - codes);
}

}  // namespace

std::size_t encode_responses(const int* const values, const std::size_t count,
                             const int missing, std::uint8_t* const codes) {
  const auto is_missing = [missing](const int x) { return x == missing; };
  return encode(values, count, is_missing, codes);
}

std::size_t encode_responses(const double* const values,
                             const std::size_t count,
                             std::uint8_t* const codes) {
  const auto is_missing = [](const double x) { return std::isnan(x); };
  return encode(values, count, is_missing, codes);
}

void count_by_item(const Responses& responses, int* const right,
                   int* const answered) {
  for (std::size_t item = 0; item < responses.items; ++item) {
    const std::uint8_t* const codes = responses.item(item);
    int item_right = 0;
    int item_answered = 0;
#pragma omp simd reduction(+ : item_right, item_answered)
    for (std::size_t i = 0; i < responses.candidates; ++i) {
      item_right += codes[i] == kRight;
      item_answered += codes[i] != kMissing;
    }
    right[item] += item_right;
    answered[item] += item_answered;
  }
}

void count_by_candidate(const Responses& responses, int* const right,
                        int* const answered) {
  const std::size_t candidates = responses.candidates;
  for (std::size_t item = 0; item < responses.items; ++item) {
    const std::uint8_t* const codes = responses.item(item);
#pragma omp simd
    for (std::size_t i = 0; i < candidates; ++i) {
      right[i] += codes[i] == kRight;
      answered[i] += codes[i] != kMissing;
    }
  }
}

void sum_by_response(const Responses& responses, const double* const values,
                     const std::size_t width, double* const sums) {
  for (std::size_t row = 0; row < responses.candidates; ++row) {
    const double* const own = values + row * width;
    for (std::size_t item = 0; item < responses.items; ++item) {
      const std::uint8_t code = responses.item(item)[row];
      double* const sum = sums + (item * kResponseKinds + code) * width;
#pragma omp simd
      for (std::size_t i = 0; i < width; ++i) sum[i] += own[i];
    }
  }
}

}  // namespace examlens
