#include "dcm/kernel_headers.h"

#include "dcm/vector_kernel.h"
#include "support/processor.h"

namespace examlens::dcm {

std::vector<std::string> available_kernels() {
  std::vector<std::string> names = {"baseline"};
#ifdef EXAMLENS_WIDE_KERNELS
  if (has_avx2()) names.emplace_back("avx2");
  if (has_avx512()) names.emplace_back("avx512");
#endif
  return names;
}

std::unique_ptr<Kernel> make_kernel(const Problem& problem) {
#ifdef EXAMLENS_WIDE_KERNELS
  if (problem.kernel == "avx512") return make_avx512_kernel(problem);
  if (problem.kernel == "avx2") return make_avx2_kernel(problem);
#endif
  return std::make_unique<VectorKernel<2>>(problem);
}

}  // namespace examlens::dcm
