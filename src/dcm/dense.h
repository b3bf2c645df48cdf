#ifndef EXAMLENS_DCM_DENSE_H
#define EXAMLENS_DCM_DENSE_H

#include <cstddef>

#include "support/monitor.h"

namespace examlens::dcm {

// A matrix stored by column, and owned elsewhere.
struct MatrixView {
  double* values;
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
};

struct Regression {
  std::size_t rank;
  double residual_squares;
};

// Algebra on matrices with thousands of rows. It works in panels of columns,
// which threads can share, and between which the user can interrupt.
class Dense {
 public:
  Dense(const int threads, Monitor& monitor)
      : threads_(threads), monitor_(monitor) {}

  void multiply(const MatrixView& left, const MatrixView& right,
                const MatrixView& product) const;

  // Adds sign * factor * factor' to as many of the last rows and columns of
  // `sum` as `factor` has rows. Only the lower triangle is sure to be right.
  void add_square(const MatrixView& factor, double sign,
                  const MatrixView& sum) const;

  // Divides `columns` by the Cholesky factor of a matrix, of which it reads and
  // spoils the lower triangle. Returns false unless that is positive definite.
  bool whiten(const MatrixView& covariance, const MatrixView& columns) const;

  // Inverts in place, or returns false as whiten() does.
  bool invert(const MatrixView& symmetric) const;

  // Regresses the last column on the others, and spoils them all. A column adds
  // to the rank if more than `tolerance` of its length is new.
  Regression regress(const MatrixView& columns, double tolerance) const;

 private:
  template <typename Work>
  void each_panel(std::ptrdiff_t first, std::ptrdiff_t last, Work work) const;

  int threads_;
  Monitor& monitor_;
};

}  // namespace examlens::dcm

#endif
