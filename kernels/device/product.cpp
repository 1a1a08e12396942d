#include "kernels/device/product.hpp"

#include "kernels/device/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/device/product.cpp"
#include <hwy/foreach_target.h>  // Must precede highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mesolith::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, unit_padding>;
constexpr long lanes = hn::MaxLanes(Tag());

/// One block of C, kept in registers through the whole depth.
template <int rows, int vectors>
HWY_INLINE void multiply_block(const Product& p, long row, long column) {
  const Tag tag;
  float* c = p.c + row * p.row_stride + column;
  hn::Vec<Tag> sums[rows][vectors];  // NOLINT(modernize-avoid-c-arrays): std::array drops vector attributes.
#pragma GCC unroll 32
  for (int i = 0; i < rows * vectors; ++i) {
    const float* old = c + i / vectors * p.row_stride + i % vectors * lanes;
    sums[i / vectors][i % vectors] = p.accumulate ? hn::LoadU(tag, old) : hn::Zero(tag);
  }
  const float* a = p.a + row * p.a_row_stride;
  const float* b = p.b + column;
  for (long k = 0; k < p.depth; ++k, a += p.a_depth_stride, b += p.row_stride) {
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; ++i) {
      auto& sum = sums[i / vectors][i % vectors];
      sum = hn::MulAdd(hn::Set(tag, a[i / vectors * p.a_row_stride]), hn::LoadU(tag, b + i % vectors * lanes),
                       sum);
    }
  }
#pragma GCC unroll 32
  for (int i = 0; i < rows * vectors; ++i) {
    hn::StoreU(sums[i / vectors][i % vectors], tag, c + i / vectors * p.row_stride + i % vectors * lanes);
  }
}

template <int vectors>
HWY_NOINLINE void multiply_columns(const Product p, long column) {
  long row = 0;
  if constexpr (vectors == 1) {
    for (; row + 8 <= p.rows; row += 8) multiply_block<8, vectors>(p, row, column);
  } else {
    for (; row + 6 <= p.rows; row += 6) multiply_block<6, vectors>(p, row, column);
  }
  if (row + 4 == p.rows) return multiply_block<4, vectors>(p, row, column);
  for (; row + 3 <= p.rows; row += 3) multiply_block<3, vectors>(p, row, column);
  if (row + 2 == p.rows) multiply_block<2, vectors>(p, row, column);
  if (row + 1 == p.rows) multiply_block<1, vectors>(p, row, column);
}

void multiply_simd(const Product& p) {
  long column = 0;
  // Blocks of 6 × 4 vectors need the 32 registers that come with 16 lanes.
  if constexpr (lanes == 16) {
    for (; column + 4 * lanes <= p.columns; column += 4 * lanes) multiply_columns<4>(p, column);
  }
  for (; column + 2 * lanes <= p.columns; column += 2 * lanes) multiply_columns<2>(p, column);
  if (column < p.columns) multiply_columns<1>(p, column);
}

}  // namespace mesolith::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mesolith::kernels {

HWY_EXPORT(multiply_simd);

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply_simd)(product); }

}  // namespace mesolith::kernels
#endif
