#pragma once

#ifdef __SSE__
#include <pmmintrin.h>
#endif

namespace mesolith::kernels {

/// While it lives, this thread takes denormal numbers for 0. Gradients underflow, and on x86 each such number
/// can cost a hundred cycles.
class FlushDenormals {
#ifdef __SSE__
 public:
  FlushDenormals() { _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

}  // namespace mesolith::kernels
