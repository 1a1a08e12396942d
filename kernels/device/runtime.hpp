#pragma once

/// GPU code is written against two small interfaces, apart from the CUDA calls, so that tests can run all of
/// it on the host.
///
/// A kernel is a type with `operator()(block)`. Each of a block's threads calls it, and the block provides
///   thread(), index(), count()      the thread's number, the block's, and how many blocks there are
///   shared()                        memory that the block's threads share
///   barrier()                       waits for all of them
///   swapped(values, mask)           the values of the thread in its warp whose number differs by those bits
///   add(sum, amount)                an atomic addition
/// A runtime provides
///   allocate<T>(count)              zeroed device memory that it owns
///   copy(target, source, bytes)     in either direction, once all launches have ended
///   most_shared_floats()            that a block can have
///   prepare<Kernel>(shared_floats)  lets it have that many, and returns how many blocks then run at once
///   launch(kernel, blocks, shared_floats)
///   prepare_gemm(), gemm(call)      BLAS's single-precision product
///   record(launches), replay()      keeps what a function launches as a graph, and runs that
namespace mesolith::kernels {

constexpr int warp_threads = 32;
constexpr int block_threads = 128;

/// C = op(A) · op(B) + beta · C, column-major.
struct Gemm {
  bool transpose_a, transpose_b;
  int m, n, k;
  const float* a;
  int lda;
  const float* b;
  int ldb;
  float beta;
  float* c;
  int ldc;
};

inline int blocks_for(long threads) {
  return static_cast<int>((threads + block_threads - 1) / block_threads);
}

}  // namespace mesolith::kernels
