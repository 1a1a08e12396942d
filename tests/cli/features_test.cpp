#include <png.h>

#include "tests/support/program.hpp"

namespace mesolith::tests {
namespace {

const std::string slab = reference / "slab.toml";
const std::string csn = source_root / "cases/csn.toml";

class Features : public Program {
 protected:
  [[nodiscard]] std::vector<double> column(const std::string& file, const std::string& name) const {
    std::vector<double> values;
    for (const auto& row : io::read_numbers(folder / "out" / file, {name})) values.push_back(row.values[0]);
    return values;
  }

  /// Plain mortar with D = 1e-6 mm²/s, after 100 days.
  [[nodiscard]] std::string plain_case(const std::string& transport, const std::string& rest) const {
    return write("case.toml",
                 "[geometry]\nwidth_mm = 4\nheight_mm = 60\naggregate_fraction = 0\n"
                 "[output]\ntimes_days = 100\ndepths_mm = 2\n[transport]\ndiffusivity_mm2_s = 1e-6\n" +
                     transport + rest);
  }

  void write_png(const std::vector<std::uint8_t>& greys, unsigned width) const {
    png_image png{nullptr, PNG_IMAGE_VERSION, width, static_cast<unsigned>(greys.size() / width),
                  PNG_FORMAT_GRAY};
    ASSERT_NE(png_image_write_to_file(&png, (folder / "section.png").c_str(), 0, greys.data(), 0, nullptr),
              0);
  }
};

TEST_F(Features, VerifyPassesEveryCheck) {
  succeed({"verify", "-o", "out"});
  const auto errors = column("verification.csv", "error");
  const auto tolerances = column("verification.csv", "tolerance");
  ASSERT_EQ(errors.size(), 24);
  for (std::size_t i = 0; i < errors.size(); ++i) EXPECT_LE(errors[i], tolerances[i]);
}

TEST_F(Features, WarmChlorideWithBindingGivesMassUnitsTotalsAndUptake) {
  succeed({"solve",
           plain_case("activation_energy_kj_mol = 40\nmortar_porosity = 0.1\n",
                      "[species]\nname = 'chloride'\n[binding]\nmodel = 'linear'\nalpha = 2\n"
                      "[exposure]\nconcentration_kg_m3 = 19\ntemperature_c = 35\n"),
           "-o", "out"});
  const double reach = std::sqrt(1e-6 * std::exp(40000 / 8.31446 * (1 / 293.15 - 1 / 308.15)) / 3 * 8.64e6);
  const double outside = 19000 / 35.453;
  EXPECT_NEAR(column("profiles.csv", "concentration_kg_m3")[0], 19 * std::erfc(1 / reach), 0.01);
  EXPECT_NEAR(column("profiles.csv", "total_mol_m3")[0], 3 * outside * std::erfc(1 / reach), 1);
  EXPECT_NEAR(column("uptake.csv", "uptake_mol_m2")[0] / (0.1 * 3 * outside * 2e-3 * reach / std::sqrt(M_PI)),
              1, 5e-4);
}

TEST_F(Features, AHistoryTableRepeatsAndIsKeptInTheResolvedCase) {
  const std::string input = plain_case("", "[exposure]\nhistory_file = 'h.csv'\nhistory_repeats = true\n");
  io::write_text(folder / "h.csv", "time_days,concentration_mol_m3\n0,200\n30,200\n30,0\n50,0\n");
  succeed({"solve", input, "-o", "first"});
  std::filesystem::remove(folder / "h.csv");
  succeed({"solve", "first/case.resolved.toml", "-o", "out"});
  const auto step = [](double days) { return 200 * std::erfc(1 / std::sqrt(0.0864 * days)); };
  EXPECT_NEAR(column("profiles.csv", "concentration_mol_m3")[0], step(100) - step(70) + step(50) - step(20),
              0.1);
  // The face is washed clean at the end, and the front lies behind it.
  const double depth = summary()["fem"]["penetration"]["depth_mm"][0];
  const auto at_front = [&](double days) { return std::erfc(depth / (2 * std::sqrt(0.0864 * days))); };
  EXPECT_GT(depth, 3);
  EXPECT_NEAR(at_front(100) - at_front(70) + at_front(50) - at_front(20), 0.05, 5e-4);
  EXPECT_MENTIONS(
      run({"solve", "first/case.resolved.toml", "--set", "exposure.history_repeats=false"}).errors,
      "ends at 50 days");
}

TEST_F(Features, SieveCurvesComeFromATableOrFromFuller) {
  io::write_text(folder / "sieves.csv", "Sieve_mm;Passing_pct\n16;100\n8;70,5\n4;50\n0,5;18\n0;0\n");
  succeed({"pack", csn, "-o", "out", "--set", "geometry.sieve_file=sieves.csv"});
  EXPECT_EQ(summary()["packing"]["sieves_mm"], nlohmann::json({4, 8, 16}));
  EXPECT_NEAR(summary()["packing"]["passing_pct"][1].get<double>(), 70.5, 0.5);
  succeed({"pack", csn, "-o", "out", "--overwrite", "--set", "geometry.fuller_exponent=0.5", "--set",
           "geometry.sieves_mm=4,16"});
  EXPECT_NEAR(summary()["packing"]["passing_pct"][1].get<double>(), 100 * std::sqrt(0.5), 0.5);
}

TEST_F(Features, ASegmentedImageKeepsItsScaleAndItsWayUp) {
  // The top quarter of the picture is white.
  std::vector<std::uint8_t> greys(40 * 40, 0);
  std::fill_n(greys.begin(), 400, 255);
  write_png(greys, 40);
  const std::string input = write("image.toml", R"(
    geometry = { image = "section.png", pixel_mm = 0.25, itz_thickness_mm = 0.1 }
    [phases]
    paste = { diffusivity_ratio = 1, colour = "#000000" }
    stone = { diffusivity_ratio = 0, colour = "#FFFFFF", itz = "skin" }
    skin = { diffusivity_ratio = 10 })");
  succeed({"diffusivity", input, "-o", "out"});
  EXPECT_NEAR(summary()["effective_diffusivity"]["horizontal"]["ratio"].get<double>(), (7.4 + 0.1 * 10) / 10,
              1e-6);
  EXPECT_MENTIONS(results()["geometry.json"], "[0.0,7.5]");

  for (int i = 0; i < 64; ++i) greys[40 * (20 + i / 8) + 5 + i % 8] = 128;
  write_png(greys, 40);
  EXPECT_MENTIONS(run({"pack", input}).errors, "column 8 and row 23 is #808080");
}

TEST_F(Features, DamageGivesAFieldAndAFallingModulus) {
  succeed({"solve", slab, "-o", "out", "--set", "damage.enabled=true", "--set",
           "reaction.aluminate_mol_m3=424", "--set", "output.times_days=1,90,365"});
  const auto retention = column("damage.csv", "modulus_retention");
  EXPECT_EQ(retention[0], 1);
  EXPECT_LT(retention[1], 1);
  EXPECT_LT(retention[2], retention[1]);
  EXPECT_NE(results()["fields_002.vtu"].find("Name=\"damage\""), std::string::npos);
}

TEST_F(Features, TheShippedCasesSolve) {
  for (const auto& file : std::filesystem::directory_iterator(source_root / "cases")) {
    if (file.path().extension() != ".toml") continue;
    std::vector<std::string> arguments{"solve", file.path(), "-o", "out", "--overwrite", "--set"};
    // The whole cylinder takes minutes, so a small one stands for it, at its own tolerance.
    if (file.path().stem() == "cylinder") {
      arguments.insert(arguments.end(), {"geometry.diameter_mm=56", "--set", "geometry.height_mm=56"});
    } else {
      arguments.emplace_back("solver.tolerance=0.01");
    }
    succeed(arguments);
    EXPECT_GT(column("uptake.csv", "uptake_mol_m2").back(), 0) << file;
  }
}

TEST_F(Features, ThePinnTrainsOnADisc) {
  const std::string input = write("disc.toml", R"(
    geometry = { shape = "disc", diameter_mm = 20, aggregate_fraction = 0.4, sieves_mm = [2.36, 6], passing_pct = [0, 100] }
    transport.diffusivity_mm2_s = 1e-6
    exposure.concentration_mol_m3 = 100
    output.times_days = [30, 90]
    pinn = { steps = 1000, tolerance = 0.02 })");
  succeed({"train", input, "-o", "out", "--physics-only"});
  EXPECT_MENTIONS(run({"probe", "out", write("p.csv", "x_mm,y_mm,time_days\n1,1,30\n")}).errors, "outside");
}

TEST_F(Features, ThePapersNetworkRefusesByNameWhatItCannotTrain) {
  const std::string depleting = reference / "depleting.toml";
  const std::vector<std::vector<std::string>> settings{
      {"exposure.transfer_mm_s=1e-6"},
      {"exposure.initial_mol_m3=5"},
      {"exposure.history_mol_m3=1,2", "exposure.history_days=0,99"},
      {"binding.model=linear", "binding.alpha=1"},
      {"damage.enabled=true"}};
  for (const auto& group : settings) {
    const Outcome outcome =
        run({"train", depleting, "--preset", "paper", "--set", group.front(), "--set", group.back()});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_MENTIONS(outcome.errors, "does not take " + group[0].substr(0, group[0].find('=')));
  }
}

}  // namespace
}  // namespace mesolith::tests
