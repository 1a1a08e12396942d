#pragma once

/// Marks point-wise maths that is written once for the CPU and the GPU. It is always inlined, so that it
/// takes on the SIMD level of its caller.
#ifdef __CUDACC__
#define MESOLITH_POINTWISE __host__ __device__ __forceinline__
#else
#define MESOLITH_POINTWISE inline __attribute__((always_inline))
#endif

/// Precedes such a template if some of its uses call host code, and are themselves called on the host alone.
#ifdef __CUDACC__
#define MESOLITH_MAY_CALL_HOST _Pragma("nv_exec_check_disable")
#else
#define MESOLITH_MAY_CALL_HOST
#endif
