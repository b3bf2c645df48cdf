// Which vector instructions this build may use, and this processor has.
#ifndef EXAMLENS_SUPPORT_PROCESSOR_H
#define EXAMLENS_SUPPORT_PROCESSOR_H

// MinGW does not align the stack for spilled AVX registers.
#if defined(__x86_64__) && !defined(_WIN32)
#define EXAMLENS_WIDE_KERNELS

namespace examlens {

// Wide kernels also fuse their multiplications and additions.
inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

inline bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f");
}

}  // namespace examlens

#endif

#endif
