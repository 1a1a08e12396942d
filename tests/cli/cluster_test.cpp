#include "base/statistics.hpp"
#include "tests/support/program.hpp"

namespace mesolith::tests {
namespace {

using base::text;
using Arguments = std::vector<std::string>;

class Cluster : public Program {
 protected:
  [[nodiscard]] Outcome on_ranks(int count, const std::string& line) const {
    return shell(text("timeout 200 mpirun --allow-run-as-root --oversubscribe -n ", count, " ", line));
  }
  [[nodiscard]] std::string content(const std::string& file) const { return io::read_text(folder / file); }
  static Arguments grid(const std::string& output, const char* seeds = "1:3") {
    return small({"sweep", "--vary", text("geometry.seed=", seeds), "--vary", "exposure.na2so4_mass_pct=3,5",
                  "-o", output});
  }
  /// Starts a command, signals it once its log has a line, and gives its status.
  [[nodiscard]] Outcome signalled(const Arguments& arguments, const std::string& awaited,
                                  const std::string& signal) const {
    return shell(text(": >log; ", command(arguments), " 2>log & until grep -q '", awaited,
                      "' log || ! kill -0 $!; do sleep 0.01; done; ",
                      "cat /proc/$!/task/*/children >children; kill -", signal, " $!; wait $!"));
  }
  void expect_no_workers_left() const {
    EXPECT_EQ(shell("test -s children && for p in $(cat children); do "
                    "timeout 5 sh -c \"while grep -qs '^State:.[^Z]' /proc/$p/status; do sleep 0.02; done\" "
                    "|| exit 1; done")
                  .status,
              0);
  }
};

TEST_F(Cluster, CoresRanksAndAnArrayGiveTheSameNumbers) {
  succeed(grid("local"));
  const Outcome outcome = on_ranks(3, command(grid("ranks")));
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  // The script's quoting must hold. Here a stand-in for sbatch notes the last step, which is then run.
  const std::string odd = R"(mkdir -p "it's \$HOME" && cd "it's \$HOME" && )";
  ASSERT_EQ(shell(odd + command(grid("../array")) + " --slurm --array-tasks 2").status, 0);
  EXPECT_MENTIONS(content("array/sweep.sbatch"), "--array=0-1");
  std::ignore = write("sbatch", "#!/bin/sh\necho \"$@\" >>submitted\n");
  ASSERT_EQ(
      shell("chmod +x sbatch; export PATH=$PWD:$PATH SLURM_ARRAY_TASK_MIN=0 SLURM_ARRAY_JOB_ID=7; for i in 0 "
            "1; do "
            "SLURM_ARRAY_TASK_ID=$i bash array/sweep.sbatch || exit; done; bash array/sweep.sbatch collect")
          .status,
      0);
  EXPECT_EQ(content("it's $HOME/submitted"),
            "--array=0 --dependency=afterany:7 array/sweep.sbatch collect\n");
  EXPECT_MENTIONS(content("array/summary.json"), "\"ran\": 0");
  EXPECT_EQ(content("ranks/sweep.csv"), content("local/sweep.csv"));
  EXPECT_EQ(content("array/sweep.csv"), content("local/sweep.csv"));
}

TEST_F(Cluster, ASweepsMeansAreThoseOfItsMembers) {
  succeed(grid("out"));
  std::vector<double> values;
  for (const char* seed : {"1", "2", "3"})
    values.push_back(concentrations(folder / "out" / text("member_", seed, "_3") / "profiles.csv").at(0));
  EXPECT_NEAR(numbers("out/sweep.csv", "concentration_mol_m3").at(0), base::mean_of(values), 1e-5);
  EXPECT_NEAR(numbers("out/sweep.csv", "high").at(0),
              base::mean_of(values) + 4.302653 * base::deviation_of(values) / std::sqrt(3), 1e-4);
  succeed(small({"solve", "--seed", "2", "--set", "exposure.na2so4_mass_pct=3", "-o", "alone"}));
  EXPECT_NEAR(concentrations(folder / "alone/profiles.csv").at(0), values[1], 1e-5);
}

TEST_F(Cluster, AFailedMemberIsRecordedAndARerunDoesWhatIsMissing) {
  const auto sweep = [&](const char* shares) {
    return small(
        {"sweep", "--vary", text("geometry.aggregate_fraction=", shares), "--no-fields", "-o", "out"});
  };
  EXPECT_EQ(run(sweep("0.3,0.99,0.4")).status, 3);
  EXPECT_EQ(summary()["failed"], nlohmann::json::array({"member_0.99"}));
  EXPECT_EQ(numbers("out/sweep.csv", "members").size(), 24);
  const std::string first = content("out/member_0.3/summary.json");
  EXPECT_EQ(run(sweep("0.3,0.99,0.4,0.5")).status, 3);
  EXPECT_EQ(summary()["ran"], 2);
  EXPECT_EQ(content("out/member_0.3/summary.json"), first);
  EXPECT_MENTIONS(refused(sweep("0.3")), "--overwrite");
  Arguments changed = sweep("0.3,0.99,0.4,0.5");
  changed.insert(changed.end(), {"--set", "reaction.rate_per_s=1e-6"});
  EXPECT_MENTIONS(refused(changed), "another case");
  EXPECT_MENTIONS(refused({"sweep", starter(), "--vary", "geometry.sead=1:3", "-o", "none"}), "unknown key");
  EXPECT_MENTIONS(refused({"sweep", starter(), "--vary", "geometry.seed=1:1e9", "-o", "none"}), "limit");
}

TEST_F(Cluster, AKilledSweepLeavesNoWorkerAndFinishesLater) {
  EXPECT_NE(signalled(grid("out"), "done", "KILL").status, 0);
  expect_no_workers_left();
  succeed(grid("out"));
  EXPECT_LT(summary()["ran"], 6);
}

TEST_F(Cluster, OneSolveAcrossRanksAgreesWithTheSerialOne) {
  const std::vector<Arguments> variants{
      {},
      {"reaction.model=depleting", "reaction.rate_m3_mol_s=3e-9", "reaction.aluminate_mol_m3=400",
       "damage.enabled=true", "output.times_days=30"},
      {"binding.model=langmuir", "binding.alpha=3", "binding.beta=0.004", "exposure.transfer_mm_s=1e-5",
       "output.times_days=30"}};
  for (const Arguments& variant : variants) {
    Arguments solve = small({"solve", "--overwrite", "--set", "solver.tolerance=5e-3"});
    for (const std::string& setting : variant) solve.insert(solve.end(), {"--set", setting});
    ASSERT_EQ(shell(command(solve) + " -o serial").status, 0);
    const Outcome outcome = on_ranks(variant.empty() ? 3 : 2, command(solve) + " -o out");
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
    const std::vector<double> serial = concentrations(folder / "serial/profiles.csv");
    for (std::size_t i = 0; i < serial.size(); ++i)
      EXPECT_NEAR(concentrations(folder / "out/profiles.csv").at(i), serial[i], 1e-4);
    EXPECT_NEAR(numbers("out/uptake.csv", "uptake_mol_m2").back() /
                    numbers("serial/uptake.csv", "uptake_mol_m2").back(),
                1, 1e-6);
    EXPECT_MENTIONS(content("out/fields.pvd"), "fields_000.pvtu");
    EXPECT_MENTIONS(content("out/fields_000.pvtu"), "fields_000.1.vtu");
  }
}

TEST_F(Cluster, ALauncherOfAnotherMpiIsRefused) {
  // This is all that a process sees of MPICH's launcher, if its own library is another.
  for (const Arguments& arguments : {grid("out"), small({"solve", "-o", "out"})}) {
    const Outcome outcome = shell("PMI_RANK=1 PMI_SIZE=2 " + command(arguments));
    EXPECT_EQ(outcome.status, 4);
    EXPECT_MENTIONS(outcome.errors, "another MPI");
    EXPECT_FALSE(exists(folder / "out"));
  }
}

// The worker of a GPU that cannot be used trains on the CPU, so this runs anywhere.
TEST_F(Cluster, MembersThatShareAGpusWorkerGiveWhatTheyGiveAlone) {
  for (const auto& [name, gpus] : {std::pair("alone", ""), std::pair("out", "99")}) {
    Arguments sweep = grid(name, "1:2");
    sweep.insert(sweep.end(),
                 {"--train", "--threads", "2", "--set", "pinn.steps=20", "--set", "pinn.tolerance=9"});
    const Outcome outcome = shell(base::text("CUDA_VISIBLE_DEVICES=", gpus, " ", command(sweep)));
    ASSERT_EQ(outcome.status, 0) << outcome.errors;
  }
  EXPECT_EQ(summary()["processes"], 2);
  ASSERT_GE(summary()["members"].size(), 2);
  for (const std::string member : summary()["members"])
    EXPECT_EQ(content("out/" + member + "/pinn_profiles.csv"),
              content("alone/" + member + "/pinn_profiles.csv"));
}

TEST_F(Cluster, AnArrayAsksForGpusAndKeepsToSlurmsLimit) {
  Arguments sweep = grid("out", "1:600");
  sweep.insert(sweep.end(), {"--train", "--slurm", "--gpus", "1", "--array-tasks", "5000"});
  succeed(sweep);
  EXPECT_MENTIONS(content("out/sweep.sbatch"), "--array=0-999\n");
  EXPECT_MENTIONS(content("out/sweep.sbatch"), "#SBATCH --gpus-per-task=1\n");
  EXPECT_EQ(content("out/sweep.sbatch").find("'--gpus'"), std::string::npos);
}

TEST_F(Cluster, RanksWithOtherCommandsSolveAlone) {
  const Outcome outcome =
      on_ranks(2, "sh -c \"exec " + command(small({"solve"})) + " -o out\\$OMPI_COMM_WORLD_RANK\"");
  ASSERT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(content("out0/fields_000.vtu"), content("out1/fields_000.vtu"));
}

TEST_F(Cluster, ASignalCheckpointsAndResumeGivesTheSameAnswer) {
  const Arguments solve{"solve", reference / "depleting.toml", "--set", "solver.tolerance=3e-4"};
  const Arguments train = small({"train", "--set", "pinn.steps=1000"});
  for (auto [arguments, awaited, signal, table] :
       {std::tuple{solve, "solve: *[3-8].%", "TERM", "profiles.csv"},
        std::tuple{train, "train: *[2-8].%", "USR1", "pinn_profiles.csv"}}) {
    arguments.insert(arguments.end(), {"--overwrite", "-o", "unbroken"});
    succeed(arguments);
    arguments.back() = text("out-", signal);
    EXPECT_EQ(signalled(arguments, awaited, signal).status, 4);
    EXPECT_MENTIONS(content("log"), "--resume");
    expect_no_workers_left();
    arguments.emplace_back("--resume");
    succeed(arguments);
    EXPECT_EQ(content(text("out-", signal, "/", table)), content(text("unbroken/", table)));
  }
}

TEST_F(Cluster, AFailedWriteLeavesEarlierResultsAsTheyWere) {
  succeed(small({"solve", "-o", "out"}));
  const auto before = results();
  // A limit on file sizes fails a write as a full disk does.
  for (const int blocks : {4, 200}) {
    const Outcome outcome = shell(text("trap '' XFSZ; ulimit -f ", blocks, "; ",
                                       command(small({"solve", "--seed", "2", "-o", "out", "--overwrite"}))));
    EXPECT_EQ(outcome.status, 4) << outcome.errors;
    EXPECT_MENTIONS(outcome.errors, "cannot write");
    EXPECT_TRUE(results() == before);
  }
}

TEST_F(Cluster, AnInstalledCopyRunsWhereverItIsMoved) {
  ASSERT_EQ(shell("'" MESOLITH_CMAKE "' --install '" MESOLITH_BUILD_DIR
                  "' --prefix first && mv first moved && rm -r moved/share")
                .status,
            0);
  const Outcome outcome = shell(
      "PATH=$PWD/moved/bin:$PATH; mesolith doctor && mesolith init && mesolith check case.toml && "
      "mesolith run case.toml --set pinn.steps=300 --set pinn.tolerance=0.2 && ! mesolith init");
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  for (const char* part : {"deal.II 9", "LibTorch 2", "thousand unknowns"})
    EXPECT_MENTIONS(outcome.out, part);
  EXPECT_TRUE(exists(folder / "out/case/report.html"));
}

TEST_F(Cluster, TheStudyComparesWithThePaper) {
  succeed({"study", "--sections", "2", "--set", "geometry.width_mm=60", "--set", "geometry.height_mm=60",
           "--set", "geometry.aggregate_fraction=0.45", "--set", "solver.tolerance=0.02", "--set",
           "output.times_days=30", "-o", "out"});
  EXPECT_EQ(numbers("out/members.csv", "seconds").size(), 18);
  // Each change must be that of the members' own results, beside the paper's figure.
  const auto mean_of_members = [&](const char* member, const auto& value) {
    return (value(text("out/member_", member, "_1/")) + value(text("out/member_", member, "_2/"))) / 2;
  };
  const auto at_1_mm = [&](const std::string& member) {
    return concentrations(folder / member / "profiles.csv").at(1);
  };
  const auto depth = [&](const std::string& member) {
    return nlohmann::json::parse(content(member + "summary.json"))["fem"]["penetration"]["depth_mm"][0]
        .get<double>();
  };
  const std::vector<double> changes = numbers("out/study.csv", "change_pct");
  EXPECT_NEAR(changes.at(1),
              100 * (mean_of_members("csrs_5", at_1_mm) / mean_of_members("csr_5", at_1_mm) - 1), 1e-4);
  EXPECT_NEAR(changes.at(6), 100 * (mean_of_members("csn_5", depth) / mean_of_members("csn_3", depth) - 1),
              1e-4);
  EXPECT_EQ(numbers("out/study.csv", "paper_pct").at(6), 40.6);
  // Aggregates slow the front alike in both solutions, so its change is close to that in plain mortar.
  for (const char* percent : {"3", "5"})
    succeed({"solve", source_root / "cases/csn.toml", "--set", "geometry.aggregate_fraction=0", "--set",
             "geometry.width_mm=2", "--set", "output.times_days=30", "--set",
             text("exposure.na2so4_mass_pct=", percent), "-o", percent});
  EXPECT_NEAR(changes.at(6), 100 * (depth("5/") / depth("3/") - 1), 1.5);
}

}  // namespace
}  // namespace mesolith::tests
