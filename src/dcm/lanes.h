// Arithmetic on one number for each candidate of a block, in vectors of
// `Width` doubles. Included only through vector_kernel.h.
#ifndef EXAMLENS_DCM_LANES_H
#define EXAMLENS_DCM_LANES_H

#define EXAMLENS_INLINE inline __attribute__((always_inline))
#define EXAMLENS_EACH_PART \
  _Pragma("GCC unroll 8") for (std::size_t i = 0; i < kParts; ++i)

namespace examlens::dcm {

// Spelled out, as GCC mishandles a size that depends on a template argument.
template <std::size_t Width>
struct Register;
template <>
struct Register<2> {
  using Vector = double __attribute__((vector_size(16)));
  using Bits = std::int64_t __attribute__((vector_size(16)));
};
template <>
struct Register<4> {
  using Vector = double __attribute__((vector_size(32)));
  using Bits = std::int64_t __attribute__((vector_size(32)));
};
template <>
struct Register<8> {
  using Vector = double __attribute__((vector_size(64)));
  using Bits = std::int64_t __attribute__((vector_size(64)));
};

template <std::size_t Width>
struct alignas(Width * sizeof(double)) Lanes {
  using Vector = typename Register<Width>::Vector;
  using Bits = typename Register<Width>::Bits;
  static constexpr std::size_t kParts = kLanes / Width;

  // A running sum over blocks, whose lanes are added up only at the end.
  struct alignas(Width * sizeof(double)) Total {
    Vector partial;

    EXAMLENS_INLINE double take() {
      double sum = 0;
      for (std::size_t i = 0; i < Width; ++i) sum += partial[i];
      partial = Vector{};
      return sum;
    }
  };

  Vector part[kParts];

  static EXAMLENS_INLINE Lanes all(const double value) {
    Lanes result;
    EXAMLENS_EACH_PART result.part[i] = value - Vector{};
    return result;
  }

  EXAMLENS_INLINE double get(const std::size_t lane) const {
    return part[lane / Width][lane % Width];
  }

  EXAMLENS_INLINE void set(const std::size_t lane, const double value) {
    part[lane / Width][lane % Width] = value;
  }

  EXAMLENS_INLINE Lanes operator+(const Lanes& other) const {
    Lanes result;
    EXAMLENS_EACH_PART result.part[i] = part[i] + other.part[i];
    return result;
  }

  EXAMLENS_INLINE Lanes operator*(const Lanes& other) const {
    Lanes result;
    EXAMLENS_EACH_PART result.part[i] = part[i] * other.part[i];
    return result;
  }

  EXAMLENS_INLINE Lanes operator/(const Lanes& other) const {
    Lanes result;
    EXAMLENS_EACH_PART result.part[i] = part[i] / other.part[i];
    return result;
  }

  // A mask, for choose().
  EXAMLENS_INLINE Lanes operator>(const Lanes& other) const {
    Lanes result;
    EXAMLENS_EACH_PART {
      result.part[i] = reinterpret_cast<Vector>(part[i] > other.part[i]);
    }
    return result;
  }

  EXAMLENS_INLINE void store(Lanes& target) const {
    EXAMLENS_EACH_PART target.part[i] = part[i];
  }

  // This is a mask: its lanes have all bits set, or none.
  EXAMLENS_INLINE Lanes choose(const Lanes& set, const Lanes& clear) const {
    Lanes result;
    EXAMLENS_EACH_PART {
      const Bits otherwise = reinterpret_cast<Bits>(clear.part[i]);
      const Bits change = reinterpret_cast<Bits>(set.part[i]) ^ otherwise;
      result.part[i] = reinterpret_cast<Vector>(
          otherwise ^ (change & reinterpret_cast<Bits>(part[i])));
    }
    return result;
  }

  EXAMLENS_INLINE void add_to(Total& total, const double factor = 1) const {
    Vector sum = part[0];
    EXAMLENS_EACH_PART if (i > 0) sum += part[i];
    total.partial += sum * factor;
  }
};

// Turns a bit for each candidate into a mask, by looking it up.
template <std::size_t Width>
class alignas(Width * sizeof(double)) Masks {
 public:
  Masks() {
    for (std::size_t bits = 0; bits < kPatterns; ++bits) {
      for (std::size_t lane = 0; lane < Width; ++lane) {
        table_[bits][lane] = -static_cast<std::int64_t>(bits >> lane & 1U);
      }
    }
  }

  EXAMLENS_INLINE Lanes<Width> operator()(const std::size_t bits) const {
    Lanes<Width> mask;
    EXAMLENS_EACH_PART {
      mask.part[i] = reinterpret_cast<typename Lanes<Width>::Vector>(
          table_[(bits >> (i * Width)) % kPatterns]);
    }
    return mask;
  }

 private:
  static constexpr std::size_t kParts = Lanes<Width>::kParts;
  static constexpr std::size_t kPatterns = std::size_t{1} << Width;
  typename Lanes<Width>::Bits table_[kPatterns];
};

}  // namespace examlens::dcm

#endif
