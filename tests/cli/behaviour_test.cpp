#include "kernels/device/gpu.hpp"
#include "tests/support/program.hpp"

namespace mesolith::tests {
namespace {

const std::string slab = reference / "slab.toml";
const std::string natural = reference / "natural.toml";
const std::string csrs = source_root / "cases/csrs.toml";

TEST_F(Program, BadInputNamesItsCauseAndDamagesNothing) {
  succeed({"solve", slab, "-o", "out"});
  const auto before = results();
  const auto section = [&](const std::string& name, const std::string& region) {
    const std::string frame = R"({"width_mm": 20, "height_mm": 20, "matrix": "new_mortar", "regions": [)";
    return "geometry.file=" + write(name, frame + region + "]}").string();
  };
  const std::vector<std::array<std::string, 3>> faults{
      {slab, "transport.difusivity_mm2_s=1", "difusivity_mm2_s"},
      {slab, "transport.diffusivity_mm2_s=-1e-7", "negative"},
      {slab, section("a.json", R"({"phase": "basalt", "polygon": [[1,1],[3,1],[2,3]]})"),
       "'basalt' with no entry"},
      {slab, section("b.json", R"({"phase": "slag", "polygon": [[1,1],[3,3],[3,1],[1,3]]})"),
       "self-crossing"},
      {slab, section("c.json", R"({"phase": "slag", "polygon": [[-1,-1],[30,-1],[30,1],[-1,1]]})"),
       "no permeable phase"},
      {slab, "geometry.file=absent.json", "absent.json"},
      {slab, "output.depths_mm=9000", "depths_mm"},
      {csrs, "reaction.rate_m3_mol_s=3.05", "too thin"},
      {csrs, "transport.diffusivity_mm2_s=4.62e-13", "check the units"},
      {csrs, "geometry.aggregate_fraction=0.95", "cannot be packed"}};
  for (const auto& [file, setting, cause] : faults) {
    const Outcome outcome = run({"run", file, "-o", "out", "--overwrite", "--set", setting});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_MENTIONS(outcome.errors, cause);
    EXPECT_TRUE(results() == before) << setting;
  }
  EXPECT_EQ(run({"solve", slab, "--thraeds", "2"}).status, 2);
  EXPECT_EQ(run({}).status, 2);
}

TEST_F(Program, OverwritesOnlyWhenAskedAndOnlyItsOwnFiles) {
  succeed({"train", slab, "-o", "out", "--set", "pinn.steps=5", "--set", "pinn.tolerance=9", "--set",
           "output.times_days=7,30"});
  io::write_text(folder / "out/notes.txt", "mine");
  const auto before = results();
  EXPECT_EQ(run({"solve", slab, "-o", "out"}).status, 2);
  EXPECT_TRUE(results() == before);
  succeed({"train", slab, "-o", "out", "--overwrite", "--set", "pinn.steps=5", "--set", "pinn.tolerance=9",
           "--set", "output.times_days=30"});
  EXPECT_EQ(results()["notes.txt"], "mine");
  EXPECT_TRUE(before.contains("fields_001.vtu"));
  EXPECT_FALSE(results().contains("fields_001.vtu"));
}

TEST_F(Program, AMissedToleranceExitsThreeAndKeepsItsFiles) {
  const Outcome outcome = run({"train", natural, "-o", "out", "--set", "pinn.steps=2"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_MENTIONS(outcome.errors, "misses pinn.tolerance");
  EXPECT_EQ(summary()["pinn"]["within_tolerance"], false);
  EXPECT_TRUE(results().contains("model.h5"));
}

TEST_F(Program, ThePaperPresetLogsEveryTermAndHasNoTolerance) {
  succeed({"train", natural, "-o", "out", "--preset", "paper", "--set", "pinn.steps=3"});
  EXPECT_TRUE(results()["losses.csv"].starts_with(
      "step,residual,initial,boundary,interface_value,interface_flux,data\n"));
  EXPECT_GT(probe_error("natural", "pinn"), 0.05);
}

TEST_F(Program, PhysicsOnlyTrainingDoesNotDependOnTheFem) {
  const auto probed = [&](const std::string& tolerance) {
    succeed({"train", natural, "-o", "out", "--overwrite", "--physics-only", "--set", "pinn.steps=30",
             "--set", "pinn.tolerance=9", "--set", "solver.tolerance=" + tolerance});
    return run({"probe", "out", reference / "natural.points.csv", "--method", "pinn"}).out;
  };
  EXPECT_TRUE(probed("0.02") == probed("0.001"));
}

TEST_F(Program, TheResolvedCaseRepeatsTheRun) {
  succeed({"solve", csrs, "-o", "first", "--seed", "5", "--set", "geometry.width_mm=60", "--set",
           "reaction.model=none"});
  succeed({"solve", "first/case.resolved.toml", "-o", "out"});
  EXPECT_EQ(results()["profiles.csv"], io::read_text(folder / "first/profiles.csv"));
  EXPECT_TRUE(results()["geometry.json"] == io::read_text(folder / "first/geometry.json"));
}

TEST_F(Program, ProbeLeavesAggregatesEmptyAndRefusesWhatItCannotKnow) {
  succeed({"solve", reference / "mixed.toml", "-o", "out"});
  const auto probe = [&](const std::string& rows, const std::string& method = "fem") {
    return run({"probe", "out", write("p.csv", "x_mm,y_mm,time_days\n" + rows), "--method", method});
  };
  EXPECT_EQ(probe("18,13,30\n0,0,60\n").out,
            "x_mm,y_mm,time_days,concentration_mol_m3\n18,13,30,\n0,0,60,367\n");
  EXPECT_MENTIONS(probe("1,1,30\n61,1,30\n").errors, "row 3: (61, 1) lies outside");
  EXPECT_MENTIONS(probe("1,1,45\n").errors, "stored times are 30, 60, 90");
  EXPECT_MENTIONS(probe("1,1,30\n", "pinn").errors, "model.h5 is missing");
}

TEST_F(Program, AMissingGpuExitsFour) {
  if (kernels::find_gpu().usable) GTEST_SKIP() << "this machine has a GPU";
  const Outcome outcome = run({"train", slab, "-o", "out", "--device", "cuda"});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_MENTIONS(outcome.errors, "needs a GPU");
  EXPECT_FALSE(exists(folder / "out"));
}

TEST_F(Program, WithNoGpuAutoSaysWhyItTookTheCpu) {
  const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= " + command({"train", slab, "--set", "pinn.steps=2",
                                                                    "--set", "pinn.tolerance=9"}));
  EXPECT_MENTIONS(outcome.errors, "takes the CPU, since no GPU can be used: ");
}

TEST_F(Program, ASecondRunCannotShareTheFolder) {
  const Outcome outcome =
      shell("mkdir out && flock out/.mesolith-lock " + command({"pack", csrs, "-o", "out"}));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_MENTIONS(outcome.errors, "another run");
}

TEST_F(Program, ALogGetsPlainLinesAndATerminalABar) {
  EXPECT_EQ(run({"pack", csrs, "-o", "out"}).errors.find_first_of("\r\033"), std::string::npos);
  EXPECT_MENTIONS(
      shell("script -qec \"" + command({"pack", csrs, "-o", "bar"}) + "\" /dev/null </dev/null").out,
      "[####");
}

TEST_F(Program, UsersTextStaysTextInTheReport) {
  const io::Path section =
      write("g.json", R"({"width_mm": 5, "height_mm": 12, "matrix": "<script>", "regions": []})");
  succeed({"run", slab, "-o", "out", "--set", "geometry.file=" + section.string(), "--set",
           "phases.<script>.diffusivity_ratio=1", "--set", "pinn.steps=2", "--set", "pinn.tolerance=9"});
  EXPECT_EQ(results()["report.html"].find("<script>"), std::string::npos);
  EXPECT_MENTIONS(results()["report.html"], "&#60;script&#62;");
}

}  // namespace
}  // namespace mesolith::tests
