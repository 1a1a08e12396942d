// Highway compiles this once for each SIMD level, so it has no include guard.

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/device/product.hpp"

HWY_BEFORE_NAMESPACE();
namespace mesolith::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, unit_padding>;
constexpr int lanes = hn::MaxLanes(Tag());

/// A SIMD vector that point-wise code can use as it uses a float. That code has no SIMD level of its own, so
/// these cannot be forced inline into it; a caller with `HWY_FLATTEN` inlines both.
struct Pack {
  hn::Vec<Tag> raw;

  Pack() = default;
  Pack(float value) : raw(hn::Set(Tag(), value)) {}
  explicit Pack(hn::Vec<Tag> vector) : raw(vector) {}

  static Pack load(const float* from) { return Pack(hn::LoadU(Tag(), from)); }
};

inline void store(const Pack& a, float* to) { hn::StoreU(a.raw, Tag(), to); }
inline Pack operator+(const Pack& a, const Pack& b) { return Pack(hn::Add(a.raw, b.raw)); }
inline Pack operator-(const Pack& a, const Pack& b) { return Pack(hn::Sub(a.raw, b.raw)); }
inline Pack operator*(const Pack& a, const Pack& b) { return Pack(hn::Mul(a.raw, b.raw)); }
inline Pack operator/(const Pack& a, const Pack& b) { return Pack(hn::Div(a.raw, b.raw)); }
inline Pack operator-(const Pack& a) { return Pack(hn::Neg(a.raw)); }
inline Pack abs(const Pack& a) { return Pack(hn::Abs(a.raw)); }
inline Pack copysign(const Pack& a, const Pack& b) { return Pack(hn::CopySign(a.raw, b.raw)); }
inline Pack min(const Pack& a, const Pack& b) { return Pack(hn::Min(a.raw, b.raw)); }
inline Pack max(const Pack& a, const Pack& b) { return Pack(hn::Max(a.raw, b.raw)); }
inline Pack clamped(const Pack& a, float limit) { return max(min(a, limit), -limit); }
inline Pack exp(const Pack& a) { return Pack(hn::Exp(Tag(), max(a, -100).raw)); }
/// For a base of 0 or more.
inline Pack pow(const Pack& a, const Pack& exponent) {
  return exp(exponent * Pack(hn::Log(Tag(), max(a, 1e-30F).raw)));
}

}  // namespace mesolith::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
