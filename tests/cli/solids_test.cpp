#include "tests/support/program.hpp"

namespace mesolith::tests {
namespace {

class Solids : public Program {
 protected:
  static std::string block() { return reference / "block.toml"; }

  /// A case with one region of stone in a 10 mm cube.
  [[nodiscard]] std::string case_with(const std::string& region) const {
    std::ignore = write(
        "cube.json",
        R"({"width_mm": 10, "height_mm": 10, "length_mm": 10, "matrix": "mortar", "regions": [{"phase": "stone", )" +
            region + "}]}");
    return write("cube.toml", R"(geometry.file = "cube.json"
      transport.diffusivity_mm2_s = 1e-5
      exposure.concentration_mol_m3 = 100
      output.times_days = [20]
      solver.tolerance = 0.01
      phases = { mortar = { diffusivity_ratio = 1 }, stone = { diffusivity_ratio = 0 } })");
  }
};

TEST_F(Solids, RunMeetsTheIndependentSolverOnABlock) {
  succeed({"run", block(), "-o", "out"});
  const auto values = concentrations(folder / "out/profiles.csv");
  const auto expected = concentrations(reference / "block.profiles.csv");
  ASSERT_EQ(values.size(), expected.size());
  for (std::size_t i = 0; i < values.size(); ++i) EXPECT_NEAR(values[i], expected[i], 0.001 * 367);
  EXPECT_LT(probe_error("block", "fem"), 0.003);
  EXPECT_LT(probe_error("block", "pinn"), 0.005);
  EXPECT_EQ(summary()["fem"]["dimension"], 3);
  EXPECT_LT(summary()["fem"]["mass_balance"]["relative_error"].back().get<double>(), 1e-8);
  EXPECT_TRUE(io::read_text(folder / "probed.csv").starts_with("x_mm,y_mm,z_mm,"));
  EXPECT_MENTIONS(results()["report.html"], "z = 12 mm");
  EXPECT_MENTIONS(refused({"probe", "out", write("flat.csv", "x_mm,y_mm,time_days\n1,1,30\n")}), "z_mm");

  succeed({"solve", "out/case.resolved.toml", "-o", "again"});
  EXPECT_EQ(io::read_text(folder / "again/profiles.csv"), results()["profiles.csv"]);
}

TEST_F(Solids, ThePinnLearnsABlockFromPhysicsAlone) {
  succeed({"train", block(), "-o", "out", "--physics-only"});
  EXPECT_LT(probe_error("block", "pinn"), 0.01);
}

TEST_F(Solids, AnStlFileGivesWhatItsPolyhedronGives) {
  const std::array<std::string, 4> corners{"2 2 2", "8 2 2", "2 8 2", "2 2 8"};
  std::string stl = "solid stone\n";
  for (const auto& [a, b, c] : std::vector<std::array<int, 3>>{{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}})
    stl += base::text("facet normal 0 0 0\nouter loop\nvertex ", corners[a], "\nvertex ", corners[b],
                      "\nvertex ", corners[c], "\nendloop\nendfacet\n");
  std::ignore = write("stone.stl", stl + "endsolid stone\n");
  succeed({"solve", case_with(R"("stl": "stone.stl")"), "-o", "out"});
  EXPECT_NEAR(summary()["phases"]["stone"]["volume_mm3"].get<double>(), 36, 1e-9);
  succeed(
      {"solve",
       case_with(
           R"("polyhedron": {"vertices": [[2,2,2],[8,2,2],[2,8,2],[2,2,8]], "faces": [[0,2,1],[0,1,3],[1,2,3],[0,3,2]]})"),
       "-o", "listed"});
  EXPECT_EQ(io::read_text(folder / "listed/profiles.csv"), results()["profiles.csv"]);

  std::ignore = write("stone.stl", "not a surface");
  EXPECT_MENTIONS(refused({"pack", case_with(R"("stl": "stone.stl")")}), "stone.stl is not an STL file");
  EXPECT_MENTIONS(
      refused({"pack", case_with(R"("polyhedron": {"vertices": [[2,2,2]], "faces": [[0,1,2]]})")}),
      "counted from 0");
}

TEST_F(Solids, ASliceIsASection) {
  succeed({"solve", block(), "-o", "out", "--set", "geometry.slice_mm=12"});
  EXPECT_EQ(summary()["fem"]["dimension"], 2);
  EXPECT_GT(summary()["phases"]["itz1"]["area_mm2"].get<double>(), 1);
  succeed({"solve", "out/case.resolved.toml", "-o", "again"});
  EXPECT_EQ(io::read_text(folder / "again/geometry.json"), results()["geometry.json"]);
  EXPECT_NEAR(concentrations(folder / "again/profiles.csv").back(),
              concentrations(folder / "out/profiles.csv").back(), 5e-4 * 367);
  EXPECT_MENTIONS(refused({"pack", block(), "--set", "geometry.slice_mm=25"}), "outside the block");
  EXPECT_MENTIONS(refused({"pack", starter(), "--set", "geometry.slice_mm=5"}), "needs a block");
}

TEST_F(Solids, APackedFileWithItsItzKeysGivesTheGeneratedBlocksResult) {
  const std::string rest = R"(
    transport.diffusivity_mm2_s = 4e-6
    exposure.concentration_mol_m3 = 100
    output.times_days = [60]
    solver.tolerance = 0.01
  )";
  succeed({"solve",
           write("drawn.toml", R"(mix.recycled_mass_share = 0.5
    geometry = { width_mm = 14, height_mm = 12, length_mm = 14, aggregate_fraction = 0.4, sieves_mm = [4, 6], fuller_exponent = 0.5 })" +
                                   rest),
           "-o", "out"});
  succeed({"solve", write("given.toml", "geometry.file = \"out/geometry.json\"" + rest + R"([phases]
    new_mortar = { diffusivity_ratio = 1 }
    natural = { diffusivity_ratio = 0, itz = "itz1" }
    recycled = { diffusivity_ratio = 0, itz = "itz1" }
    attached_mortar = { diffusivity_ratio = 1.24, itz = "itz3", inner_itz = "itz4" }
    itz1 = { diffusivity_ratio = 9.48 }
    itz3 = { diffusivity_ratio = 2.05 }
    itz4 = { diffusivity_ratio = 1.25 })"),
           "-o", "given"});
  const auto drawn = concentrations(folder / "out/profiles.csv");
  const auto given = concentrations(folder / "given/profiles.csv");
  for (std::size_t i = 0; i < drawn.size(); ++i) EXPECT_NEAR(given.at(i), drawn[i], 0.05);
}

}  // namespace
}  // namespace mesolith::tests
