#pragma once

namespace mesolith::kernels {

/// Rows of units are padded to a whole number of the widest SIMD vectors.
constexpr int unit_padding = 16;

/// C[rows][columns] (+)= A · B. A has any strides, and `columns` is a multiple of `unit_padding`.
struct Product {
  const float* a;
  long a_row_stride;
  long a_depth_stride;
  const float* b;
  float* c;
  long rows;
  long columns;
  long depth;
  bool accumulate;
  /// Of B and C.
  long row_stride = columns;
};

/// On the calling thread, with the widest SIMD that this CPU has.
void multiply(const Product& product);

}  // namespace mesolith::kernels
