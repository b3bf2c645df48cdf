// Sorting rows into patterns of equal values.
#ifndef EXAMLENS_LOGIT_PATTERNS_H
#define EXAMLENS_LOGIT_PATTERNS_H

#include <cstddef>
#include <vector>

namespace examlens::logit {

// Writes each row's pattern to `numbers`, counting from 1 in order of
// appearance. Returns the first row of each pattern, from 1.
std::vector<int> number_patterns(const std::vector<const int*>& columns,
                                 std::size_t rows, int* numbers);

}  // namespace examlens::logit

#endif
