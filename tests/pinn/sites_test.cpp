#include "pinn/sites.hpp"

#include <gtest/gtest.h>

#include "pinn/design.hpp"
#include "tests/support/layered_section.hpp"

namespace mesolith::tests {
namespace {

using kernels::Kind;

class Sites : public testing::Test {
 protected:
  [[nodiscard]] double integral(const std::vector<pinn::Site>& sites, const auto& function) const {
    double sum = 0;
    for (const pinn::Site& site : sites) {
      const model::Point place = surrogate.mesh.position(site.sides[0]);
      EXPECT_LT(norm(place - surrogate.mesh.position(site.sides[1])), 1e-12);
      sum += site.weight * function(place);
    }
    return sum;
  }

  model::Surrogate surrogate =
      pinn::untrained_surrogate(layered_request(model::Preset::features, model::ReactionModel::none));
};

TEST_F(Sites, QuadratureIsExactHoweverThinTheFront) {
  for (const double front_mm : {10.0, 0.3, 0.1, 0.01}) {
    const auto over = [&](Kind kind) { return pinn::quadrature(surrogate, kind, front_mm, true); };
    // The 6 × 4 mm section less its 2 × 1 mm block.
    EXPECT_NEAR(integral(over(Kind::interior), [](model::Point p) { return p.x * p.y; }), 144 - 35, 1e-10);
    EXPECT_NEAR(integral(over(Kind::interface), [](model::Point p) { return p.x * p.x * p.x * p.y; }), 324,
                1e-10);
    EXPECT_NEAR(integral(over(Kind::exposed), [](model::Point p) { return p.x + 99 * p.y; }), 18, 1e-10);
  }
  EXPECT_GT(pinn::quadrature(surrogate, Kind::interior, 0.1, true).size(),
            pinn::quadrature(surrogate, Kind::interior, 0.1, false).size());
}

TEST_F(Sites, EvenRandomPointsGiveMeans) {
  const auto drawn = [&](Kind kind) { return pinn::random_sites(surrogate, kind, 100'000, 1, 7, false); };
  EXPECT_NEAR(integral(drawn(Kind::interior), [](model::Point p) { return p.x * p.y; }), 109.0 / 22, 0.02);
  EXPECT_NEAR(integral(drawn(Kind::interface), [](model::Point p) { return p.x * p.y; }), 3, 0.01);
}

}  // namespace
}  // namespace mesolith::tests
