#include "logit/kernel.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "support/processor.h"

#define EXAMLENS_INLINE inline __attribute__((always_inline))
#define EXAMLENS_UNROLL _Pragma("GCC unroll 20")

namespace examlens::logit {

namespace {

using Index = std::ptrdiff_t;

struct Narrow {
  using Vector = double __attribute__((vector_size(16)));
  using Bits = std::int64_t __attribute__((vector_size(16)));
};

// The Taylor coefficients 1 / k! of exp(x).
constexpr std::array<double, 13> exp_series() {
  std::array<double, 13> series = {1};
  for (std::size_t k = 1; k < series.size(); ++k) {
    series[k] = series[k - 1] / static_cast<double>(k);
  }
  return series;
}

// The coefficients 2 / (2k + 1) of 2 atanh(z) / z, in powers of z squared.
constexpr std::array<double, 15> atanh_series() {
  std::array<double, 15> series = {};
  for (std::size_t k = 0; k < series.size(); ++k) {
    series[k] = 2 / static_cast<double>(2 * k + 1);
  }
  return series;
}

// Vectors go by reference, and are never compared, because these bodies are
// parsed for the baseline processor and then inlined into wider code.
template <typename Registers>
struct Loops {
  using Vector = typename Registers::Vector;
  using Bits = typename Registers::Bits;
  static constexpr Index kLanes = sizeof(Vector) / sizeof(double);
  static constexpr Index kTileRows = 4;
  static constexpr Index kTileColumns = 2;

  static EXAMLENS_INLINE void load(const double* const from, Vector& to) {
    std::memcpy(&to, from, sizeof to);
  }

  static EXAMLENS_INLINE void store(const Vector& from, double* const to) {
    std::memcpy(to, &from, sizeof from);
  }

  static EXAMLENS_INLINE double sum(const Vector& x) {
    double total = 0;
    EXAMLENS_UNROLL for (Index lane = 0; lane < kLanes; ++lane) {
      total += x[lane];
    }
    return total;
  }

  // Replaces the lanes of `x` where `sign` is negative.
  static EXAMLENS_INLINE void where_negative(const Vector& sign,
                                             const Vector& value, Vector& x) {
    const Bits mask = reinterpret_cast<Bits>(sign) >> 63;
    x = reinterpret_cast<Vector>((mask & reinterpret_cast<Bits>(value)) |
                                 (~mask & reinterpret_cast<Bits>(x)));
  }

  // Even and odd powers apart, which halves the chain of dependent steps.
  template <std::size_t Size>
  static EXAMLENS_INLINE void polynomial(const std::array<double, Size>& series,
                                         const Vector& x, Vector& out) {
    static_assert(Size % 2 == 1);
    const Vector square = x * x;
    Vector even = series[Size - 1] * square + series[Size - 3];
    Vector odd = series[Size - 2] - Vector{};
    EXAMLENS_UNROLL for (std::size_t k = Size - 3; k > 0; k -= 2) {
      even = even * square + series[k - 2];
      odd = odd * square + series[k - 1];
    }
    out = even + odd * x;
  }

  // exp(-size) = 2^k exp(r). Adding 1.5 * 2^52 rounds k into the low bits, and
  // log 2 is split in two so that r is exact (Cody and Waite).
  static EXAMLENS_INLINE void exp_minus(const Vector& size, Vector& out) {
    constexpr auto kSeries = exp_series();
    Vector x = -size;
    where_negative(x + 700.0, -700.0 - Vector{}, x);
    const Vector shifted = x * 1.4426950408889634 + 0x1.8p52;
    const Vector k = shifted - 0x1.8p52;
    const Vector r = x - k * 0x1.62e42feep-1 - k * 0x1.a39ef35793c76p-33;
    polynomial(kSeries, r, out);
    const Bits exponent = (reinterpret_cast<Bits>(shifted) + 1023) & 2047;
    out *= reinterpret_cast<Vector>(exponent << 52);
  }

  // With e = exp(-|log odds|), neither tail loses precision, and
  // log(1 + e) = 2 atanh(e / (2 + e)).
  static EXAMLENS_INLINE void logistic(const double* const log_odds,
                                       const double* const events,
                                       const double* const nonevents,
                                       const Index count, const RowTerms& out) {
    constexpr auto kSeries = atanh_series();
    for (Index i = 0; i < count; i += kLanes) {
      Vector eta, yes, no, e, series;
      load(log_odds + i, eta);
      load(events + i, yes);
      load(nonevents + i, no);
      Vector size = eta, surprises = no;
      where_negative(eta, -eta, size);
      where_negative(eta, yes, surprises);
      exp_minus(size, e);
      const Vector inverse = 1.0 / ((1.0 + e) * (2.0 + e));
      const Vector likely = (2.0 + e) * inverse;
      const Vector z = e * (1.0 + e) * inverse;
      polynomial(kSeries, z * z, series);
      const Vector expected = (yes + no) * e * likely;
      Vector residual = expected - surprises;
      where_negative(eta, -residual, residual);
      store(-(yes + no) * z * series - surprises * size, out.value + i);
      store(residual, out.residual + i);
      store(expected * likely, out.weight + i);
    }
  }

  // Columns past the last repeat it, so that tiles need no special edges.
  template <Index Size>
  static EXAMLENS_INLINE void tile(const Block& x, const Index from,
                                   const double* (&columns)[Size]) {
    EXAMLENS_UNROLL for (Index k = 0; k < Size; ++k) {
      columns[k] = x.columns[std::min(from + k, x.width - 1)] + x.first;
    }
  }

  static EXAMLENS_INLINE void combine(const Block& x,
                                      const double* const coefficients,
                                      double* const out) {
    const Index count = x.count;
    for (Index from = 0; from < x.width; from += kTileRows) {
      const double* columns[kTileRows];
      double factors[kTileRows] = {};
      tile(x, from, columns);
      std::copy_n(coefficients + from, std::min(kTileRows, x.width - from),
                  factors);
      for (Index i = 0; i < count; i += kLanes) {
        Vector total, value;
        load(out + i, total);
        EXAMLENS_UNROLL for (Index k = 0; k < kTileRows; ++k) {
          load(columns[k] + i, value);
          total += value * factors[k];
        }
        store(total, out + i);
      }
    }
  }

  static EXAMLENS_INLINE void project(const Block& x,
                                      const double* const values,
                                      double* const out) {
    for (Index from = 0; from < x.width; from += kTileRows) {
      const double* columns[kTileRows];
      Vector totals[kTileRows] = {};
      tile(x, from, columns);
      for (Index i = 0; i < x.count; i += kLanes) {
        Vector factor, value;
        load(values + i, factor);
        EXAMLENS_UNROLL for (Index k = 0; k < kTileRows; ++k) {
          load(columns[k] + i, value);
          totals[k] += value * factor;
        }
      }
      EXAMLENS_UNROLL for (Index k = 0; k < kTileRows; ++k) {
        if (from + k < x.width) out[from + k] += sum(totals[k]);
      }
    }
  }

  static EXAMLENS_INLINE void cross_tile(const Block& x, const Index row,
                                         const Index column,
                                         const double* const weights,
                                         double* const out) {
    const double *down[kTileRows], *across[kTileColumns];
    Vector totals[kTileColumns][kTileRows] = {};
    tile(x, row, down);
    tile(x, column, across);
    for (Index i = 0; i < x.count; i += kLanes) {
      Vector weight, weighted[kTileColumns], value;
      load(weights + i, weight);
      EXAMLENS_UNROLL for (Index j = 0; j < kTileColumns; ++j) {
        load(across[j] + i, value);
        weighted[j] = value * weight;
      }
      EXAMLENS_UNROLL for (Index k = 0; k < kTileRows; ++k) {
        load(down[k] + i, value);
        EXAMLENS_UNROLL for (Index j = 0; j < kTileColumns; ++j) {
          totals[j][k] += value * weighted[j];
        }
      }
    }
    EXAMLENS_UNROLL for (Index j = 0; j < kTileColumns; ++j) {
      EXAMLENS_UNROLL for (Index k = 0; k < kTileRows; ++k) {
        if (row + k >= x.width || column + j >= x.width) continue;
        out[(column + j) * x.width + row + k] += sum(totals[j][k]);
      }
    }
  }

  static EXAMLENS_INLINE void cross(const Block& x, const double* const weights,
                                    double* const out) {
    for (Index column = 0; column < x.width; column += kTileColumns) {
      for (Index row = column; row < x.width; row += kTileRows) {
        cross_tile(x, row, column, weights, out);
      }
    }
  }
};

using Baseline = Loops<Narrow>;
constexpr Kernel kBaseline = {Baseline::combine, Baseline::project,
                              Baseline::cross, Baseline::logistic};

bool baseline_only = false;

#ifdef EXAMLENS_WIDE_KERNELS

struct Wide {
  using Vector = double __attribute__((vector_size(32)));
  using Bits = std::int64_t __attribute__((vector_size(32)));
};

template <auto Loop, typename... Arguments>
__attribute__((target("avx2,fma"))) void with_avx2(Arguments... arguments) {
  Loop(arguments...);
}

using Avx2 = Loops<Wide>;
constexpr Kernel kAvx2 = {with_avx2<Avx2::combine>, with_avx2<Avx2::project>,
                          with_avx2<Avx2::cross>, with_avx2<Avx2::logistic>};

const Kernel& fastest_kernel() { return has_avx2() ? kAvx2 : kBaseline; }

#else

const Kernel& fastest_kernel() { return kBaseline; }

#endif

}  // namespace

const Kernel& kernel() { return baseline_only ? kBaseline : fastest_kernel(); }

bool use_baseline_kernel(const bool baseline) {
  const bool before = baseline_only;
  baseline_only = baseline;
  return before;
}

}  // namespace examlens::logit
