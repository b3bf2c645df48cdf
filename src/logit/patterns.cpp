#include "logit/patterns.h"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

namespace examlens::logit {

namespace {

// `seen` gives 0 for a key that is new.
template <typename Table, typename Key>
std::vector<int> renumber(Table seen, const Key key, const std::size_t rows,
                          int* const numbers) {
  std::vector<int> first;
  for (std::size_t i = 0; i < rows; ++i) {
    int& number = seen[key(i)];
    if (number == 0) {
      first.push_back(static_cast<int>(i) + 1);
      number = static_cast<int>(first.size());
    }
    numbers[i] = number;
  }
  return first;
}

}  // namespace

// Each column splits the patterns of those before it.
std::vector<int> number_patterns(const std::vector<const int*>& columns,
                                 const std::size_t rows, int* const numbers) {
  if (rows == 0) return {};
  std::fill_n(numbers, rows, 1);
  std::vector<int> first = {1};
  for (const int* const values : columns) {
    int low = values[0];
    int high = low;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (std::size_t i = 0; i < rows; ++i) {
      low = values[i] < low ? values[i] : low;
      high = values[i] > high ? values[i] : high;
    }
    const std::int64_t width = std::int64_t{high} - low + 1;
    const auto key = [=](const std::size_t i) {
      return (numbers[i] - 1) * width + values[i] - low;
    };
    const std::size_t keys = first.size() * width;
    first = keys <= 16 * rows
                ? renumber(std::vector<int>(keys), key, rows, numbers)
                : renumber(std::unordered_map<std::int64_t, int>(), key, rows,
                           numbers);
  }
  return first;
}

}  // namespace examlens::logit
