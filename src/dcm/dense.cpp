#include "dcm/dense.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "support/parallel.h"

namespace examlens::dcm {

namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Mapped = Eigen::Map<MatrixXd>;

constexpr Index kPanel = 128;

Mapped map(const MatrixView& view) {
  return {view.values, view.rows, view.columns};
}

MatrixView view(MatrixXd& matrix) {
  return {matrix.data(), matrix.rows(), matrix.cols()};
}

// An orthonormal basis of the columns that are longer than their `least` once
// those before are taken out. The second pass removes the first's rounding.
MatrixXd orthonormalise(MatrixXd panel, const VectorXd& least) {
  Index kept = 0;
  for (Index j = 0; j < panel.cols(); ++j) {
    VectorXd column = panel.col(j);
    for (int pass = 0; pass < 2; ++pass) {
      for (Index i = 0; i < kept; ++i) {
        column -= panel.col(i).dot(column) * panel.col(i);
      }
    }
    if (column.norm() > least[j]) panel.col(kept++) = column.normalized();
  }
  return panel.leftCols(kept);
}

}  // namespace

template <typename Work>
void Dense::each_panel(const Index first, const Index last,
                       const Work work) const {
  const auto panels = (last - first + kPanel - 1) / kPanel;
  parallel_for(panels, threads_, std::size_t{2} * threads_, monitor_,
               [&](const std::size_t panel, std::size_t) {
                 const Index at = first + static_cast<Index>(panel) * kPanel;
                 work(at, std::min(kPanel, last - at));
               });
}

void Dense::multiply(const MatrixView& left, const MatrixView& right,
                     const MatrixView& product) const {
  each_panel(0, right.columns, [&](const Index at, const Index width) {
    map(product).middleCols(at, width).noalias() =
        map(left) * map(right).middleCols(at, width);
  });
}

void Dense::add_square(const MatrixView& factor, const double sign,
                       const MatrixView& sum) const {
  const Index first = sum.rows - factor.rows;
  each_panel(first, sum.rows, [&](const Index at, const Index width) {
    map(sum).block(at, at, sum.rows - at, width).noalias() +=
        sign * map(factor).bottomRows(sum.rows - at) *
        map(factor).middleRows(at - first, width).transpose();
  });
}

bool Dense::whiten(const MatrixView& covariance,
                   const MatrixView& columns) const {
  const Mapped matrix = map(covariance);
  for (Index at = 0; at < matrix.rows(); at += kPanel) {
    const Index width = std::min(kPanel, matrix.rows() - at);
    const Index below = matrix.rows() - at - width;
    const Eigen::LLT<MatrixXd> corner(matrix.block(at, at, width, width));
    if (corner.info() != Eigen::Success) return false;
    MatrixXd across = matrix.block(at + width, at, below, width).transpose();
    // Eigen's triangular solve is undefined for a matrix without columns.
    if (below > 0) corner.matrixL().solveInPlace(across);
    MatrixXd panel = across.transpose();
    each_panel(0, columns.columns, [&](const Index first, const Index count) {
      MatrixXd top = map(columns).block(at, first, width, count);
      if (top.isZero(0)) return;
      corner.matrixL().solveInPlace(top);
      map(columns).block(at, first, width, count) = top;
      map(columns).block(at + width, first, below, count).noalias() -=
          panel * top;
    });
    add_square(view(panel), -1, covariance);
  }
  return true;
}

// The root is triangular, so each panel of the inverse starts at its diagonal.
bool Dense::invert(const MatrixView& symmetric) const {
  const Index size = symmetric.rows;
  MatrixXd root = MatrixXd::Identity(size, size);
  if (!whiten(symmetric, view(root))) return false;
  Mapped inverse = map(symmetric);
  each_panel(0, size, [&](const Index at, const Index width) {
    const auto tail = root.bottomRows(size - at);
    inverse.block(0, at, at + width, width).noalias() =
        tail.leftCols(at + width).transpose() * tail.middleCols(at, width);
  });
  for (Index j = 0; j < size; ++j) {
    for (Index i = j + 1; i < size; ++i) inverse(i, j) = inverse(j, i);
  }
  return true;
}

// Modified Gram-Schmidt, a panel at a time.
Regression Dense::regress(const MatrixView& columns,
                          const double tolerance) const {
  Mapped matrix = map(columns);
  const VectorXd least = tolerance * matrix.colwise().norm().transpose();
  const Index last = matrix.cols() - 1;
  std::size_t rank = 0;
  for (Index at = 0; at < last; at += kPanel) {
    const Index width = std::min(kPanel, last - at);
    const MatrixXd basis =
        orthonormalise(matrix.middleCols(at, width), least.segment(at, width));
    rank += basis.cols();
    each_panel(at + width, last + 1, [&](const Index first, const Index count) {
      const MatrixXd along =
          basis.transpose() * matrix.middleCols(first, count);
      matrix.middleCols(first, count).noalias() -= basis * along;
    });
  }
  return {rank, matrix.col(last).squaredNorm()};
}

}  // namespace examlens::dcm
