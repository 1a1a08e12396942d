#include "analysis/least_squares.hpp"
#include "base/random.hpp"
#include "tests/support/program.hpp"

namespace mesolith::tests {
namespace {

using base::text;

class Network : public Program {
 protected:
  /// A small section with a first-order reaction. Its lengths and times can be scaled without changing the
  /// solution.
  [[nodiscard]] std::string small_case(double length = 1, double time = 1) const {
    return write(
        "case.toml",
        text("[geometry]\nwidth_mm = ", 20 * length, "\nheight_mm = ", 20 * length, "\nitz_thickness_mm = ",
             0.05 * length, "\naggregate_fraction = 0.5\npassing_pct = [0, 100]\nsieves_mm = [", 3 * length,
             ", ", 8 * length, "]\n", "[transport]\ndiffusivity_mm2_s = ", 3e-6 * length * length / time,
             "\nageing_exponent = 0.15\nreference_age_days = ", 60 * time,
             "\n[reaction]\nmodel = 'first_order'\nrate_per_s = ", 2e-7 / time,
             "\n[exposure]\nconcentration_mol_m3 = 367\n[output]\ntimes_days = [", 30 * time, ", ", 60 * time,
             ", ", 90 * time, "]\ndepths_mm = [", length, ", ", 5 * length, ", ", 10 * length, "]\n"));
  }

  [[nodiscard]] double error() const { return summary()["pinn"]["relative_l2"]; }

  /// The FEM's nine readings.
  [[nodiscard]] std::vector<double> readings(double diffusivity, double rate) const {
    succeed({"solve", small_case(), "-o", "fem", "--overwrite", "--set",
             text("transport.diffusivity_mm2_s=", diffusivity), "--set", text("reaction.rate_per_s=", rate)});
    return concentrations(folder / "fem/profiles.csv");
  }

  /// The diffusivity and the rate that `invert` learns, each with its interval.
  [[nodiscard]] std::vector<io::NumberRow> learned(const std::vector<double>& values) const {
    std::string table = "time_days,depth_mm,concentration_mol_m3\n";
    for (int i = 0; i < 9; ++i)
      table += text(30 * (1 + i / 3), ",", std::array{1, 5, 10}[i % 3], ",", values[i], "\n");
    succeed({"invert", small_case(), write("cores.csv", table), "-o", "out"});
    return io::read_numbers(folder / "out/fit.csv", {"value", "low", "high"});
  }
};

TEST_F(Network, LengthAndTimeScalesDoNotChangeTheError) {
  std::vector<double> errors;
  for (const auto& [length, time] : {std::pair{1.0, 1.0}, {128, 1}, {0.125, 1024}}) {
    succeed({"train", small_case(length, time), "-o", "out", "--overwrite", "--physics-only", "--set",
             "pinn.steps=600"});
    errors.push_back(error());
  }
  EXPECT_NEAR(errors[1] / errors[0], 1, 0.15);
  EXPECT_NEAR(errors[2] / errors[0], 1, 0.15);
}

TEST_F(Network, ASmallLossWithAWrongFieldIsAFailure) {
  const Outcome outcome = run({"train", small_case(), "-o", "out", "--physics-only", "--set",
                               "pinn.steps=1500", "--set", "pinn.interface_weight=0"});
  EXPECT_LT(io::read_numbers(folder / "out/losses.csv", {"residual"}).back().values[0], 0.01);
  EXPECT_EQ(outcome.status, 3);
}

TEST_F(Network, AKilledRunResumesToTheSameModel) {
  const std::vector<std::string> train{"train", small_case(), "--set", "pinn.steps=1500"};
  ASSERT_EQ(shell(command(train) + " -o unbroken").status, 0);
  ASSERT_EQ(shell(command(train) +
                  " -o out & until [ -e out/checkpoint.h5 ]; do sleep 0.01; done; kill -9 $!; wait")
                .status,
            0);
  ASSERT_FALSE(exists(folder / "out/summary.json"));
  EXPECT_MENTIONS(shell(command(train) + " -o out").errors, "pass --resume");
  EXPECT_MENTIONS(shell(command(train) + " -o out --resume --seed 2").errors, "from another case");
  ASSERT_EQ(shell(command(train) + " -o out --resume").status, 0);
  for (const char* name : {"pinn_profiles.csv", "losses.csv"}) {
    EXPECT_EQ(results()[name], io::read_text(folder / "unbroken" / name));
  }
  EXPECT_FALSE(results().contains("checkpoint.h5"));
}

TEST_F(Network, ItLearnsAllLawsTogetherAndItsFileKeepsThem) {
  const std::string file = write("case.toml", R"(
      [geometry]
      width_mm = 12
      height_mm = 15
      aggregate_fraction = 0.35
      sieves_mm = [4, 7]
      passing_pct = [0, 100]
      [transport]
      diffusivity_mm2_s = 5e-6
      [reaction]
      model = 'depleting'
      rate_m3_mol_s = 2e-9
      aluminate_mol_m3 = 300
      [binding]
      model = 'langmuir'
      alpha = 3
      beta = 0.005
      [damage]
      enabled = true
      [phases]
      itz1 = { diffusivity_ratio = 8, porosity = 0.3, aluminate_mol_m3 = 100 }
      [exposure]
      history_days = [0, 35, 35, 90]
      history_mol_m3 = [400, 400, 100, 200]
      transfer_mm_s = 1e-5
      initial_mol_m3 = 50
      [output]
      times_days = [30, 60, 90])");
  const std::string points =
      write("p.csv", "x_mm,y_mm,time_days\n0.01,0,30\n0.01,1,60\n11.99,3,90\n0.01,14,90\n");
  for (const auto& [alone, limit] : {std::pair{"false", 0.003}, {"true", 0.01}}) {
    succeed({"train", file, "-o", "out", "--overwrite", "--set", text("pinn.physics_only=", alone), "--set",
             "pinn.points=1"});
    EXPECT_LT(error(), limit);
    const auto fem = concentrations(write("fem.csv", run({"probe", "out", points}).out));
    const auto pinn =
        concentrations(write("pinn.csv", run({"probe", "out", points, "--method", "pinn"}).out));
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(pinn.at(i), fem.at(i), 0.01 * 400);
  }
}

TEST_F(Network, ItLearnsManyCycles) {
  succeed({"train",
           write("case.toml",
                 "[geometry]\nwidth_mm = 8\nheight_mm = 8\naggregate_fraction = 0.3\nsieves_mm = [2, 4]\n"
                 "passing_pct = [0, 100]\n[transport]\ndiffusivity_mm2_s = 4e-6\n[exposure]\n"
                 "history_days = [0, 1, 1, 2]\nhistory_mol_m3 = [300, 300, 0, 0]\nhistory_repeats = true\n"
                 "[output]\ntimes_days = [9, 16]\n"),
           "-o", "out", "--set", "pinn.points=1"});
  EXPECT_LT(error(), 0.003);
}

TEST_F(Network, AParametricNetworkHoldsAtUnseenValuesAndRefusesOthers) {
  succeed({"train", small_case(), "-o", "out", "--set", "ranges.diffusivity_mm2_s=1.5e-6,6e-6", "--set",
           "ranges.rate=1e-7,4e-7", "--set", "ranges.ageing_exponent=0.05,0.3", "--set",
           "ranges.itz_factor=0.5,2", "--set", "ranges.concentration_mol_m3=200,550"});
  succeed({"solve", small_case(), "-o", "fem", "--set", "transport.diffusivity_mm2_s=5e-6", "--set",
           "reaction.rate_per_s=1.2e-7", "--set", "transport.ageing_exponent=0.25", "--set",
           "phases.itz1.diffusivity_ratio=5.688", "--set", "exposure.concentration_mol_m3=500"});
  const std::string points = write("p.csv", "x_mm,y_mm,time_days\n0.01,1,30\n0.01,4,60\n19.99,8,90\n");
  const auto fem = concentrations(write("fem.csv", run({"probe", "fem", points}).out));
  const auto pinn = concentrations(
      write("pinn.csv", run({"probe", "out", points, "--method", "pinn", "--set", "diffusivity_mm2_s=5e-6",
                             "--set", "rate=1.2e-7", "--set", "ageing_exponent=0.25", "--set",
                             "itz_factor=0.6", "--set", "concentration_mol_m3=500"})
                            .out));
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(pinn.at(i), fem.at(i), 0.01 * 500);
  for (const char* setting : {"rate=5e-7", "rate=-1", "rate=nan"}) {
    EXPECT_MENTIONS(run({"probe", "out", points, "--method", "pinn", "--set", setting}).errors,
                    "1e-07 to 4e-07");
  }
}

TEST_F(Network, InvertRecoversKnownValuesFromCleanReadings) {
  const auto fit = learned(readings(6.5e-6, 0.9e-7));
  std::cout << "learned " << fit.at(0).values[0] << " and " << fit.at(1).values[0] << '\n';
  EXPECT_NEAR(fit[0].values[0] / 6.5e-6, 1, 0.02);
  EXPECT_NEAR(fit[1].values[0] / 0.9e-7, 1, 0.02);
}

TEST_F(Network, InvertAgreesWithAFemFitToNoisyReadings) {
  std::vector<double> noisy = readings(1.8e-6, 3e-7);
  base::Random random(4);
  for (double& value : noisy) value *= random.uniform(0.92, 1.08);
  const auto fit = learned(noisy);
  const auto misfits = [&](const std::vector<double>& place) {
    std::vector<double> values = readings(1.8e-6 * std::exp(place[0]), 3e-7 * std::exp(place[1]));
    for (int i = 0; i < 9; ++i) values[i] -= noisy[i];
    return values;
  };
  const std::vector<double> best =
      analysis::least_squares(misfits, {{0, 0}, {-1, -1}, {1, 1}, 0.02, 0.1, 1e-3}).values;
  const std::array expected{1.8e-6 * std::exp(best[0]), 3e-7 * std::exp(best[1])};
  for (int i = 0; i < 2; ++i) {
    std::cout << "learned " << fit.at(i).values[0] << ", FEM fit " << expected[i] << '\n';
    EXPECT_NEAR(fit[i].values[0] / expected[i], 1, 0.03);
    EXPECT_LT(fit[i].values[1], fit[i].values[0]);
    EXPECT_GT(fit[i].values[2], fit[i].values[0]);
  }
}

TEST(LeastSquares, GivesTheTextbookLineAndItsIntervals) {
  const auto misfits = [](const std::vector<double>& p) {
    return std::vector{p[0] - 2 * p[1] + 0.5, p[0] - p[1] + 0.1, p[0] - 0.1, p[0] + p[1] - 0.5,
                       p[0] + 2 * p[1] - 0.7};
  };
  const analysis::Fit fit = analysis::least_squares(misfits, {{0, 0}, {-1, -1}, {1, 1}});
  EXPECT_NEAR(fit.values[0], 0.14, 1e-5);
  EXPECT_NEAR(fit.values[1], 0.3, 1e-5);
  // The squared residuals add up to 0.012, and Student's t for 3 degrees of freedom is 3.1824.
  EXPECT_NEAR(fit.half_width(1), 3.1824 * std::sqrt(0.012 / 3 / 10), 1e-5);
}

}  // namespace
}  // namespace mesolith::tests
