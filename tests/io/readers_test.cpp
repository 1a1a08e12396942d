#include "io/case/geometry_file.hpp"
#include "io/fields/stored.hpp"
#include "io/tables/table.hpp"
#include "tests/support/layered_section.hpp"
#include "tests/support/scratch.hpp"

namespace mesolith::tests {
namespace {

using Readers = Scratch;

TEST_F(Readers, TablesReadAlikeHoweverTheyWereSaved) {
  for (const char* content :
       {"x_mm,y_mm\n1.5,2\n3,-4e-1\n", "\xEF\xBB\xBFY_MM;note;X_mm\r\n2;\"a;b\";1,5\r\n\r\n-0,4;;3",
        "Cores, May\n\n\"x_mm\"\t y mm \n 1.5\t+2\n\t\n3\t-.4\t\n"}) {
    const auto rows = io::read_numbers(write("t.csv", content), {"x_mm", "y_mm"});
    ASSERT_EQ(rows.size(), 2) << content;
    EXPECT_EQ(rows[0].values, (std::vector{1.5, 2.0}));
    EXPECT_EQ(rows[1].values, (std::vector{3.0, -0.4}));
  }
}

TEST_F(Readers, DoubtfulTablesAreRefusedWithTheirRow) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"x_mm,y_mm\r\n1,2\r\n\r\n1,abc\r\n", "row 4, column y_mm"},
      {"x_mm,y_mm\n1\n", "row 2, column y_mm"},
      {"x_mm,y_mm\n1,5,2,5\n", "more cells"},
      {"x_mm,y_mm\nnan,1\n", "not a number"},
      {"x_mm;y_mm\n1,5;1.825\n", "another decimal mark"},
      {"x_mm\ty_mm\n1\t1,825\n", "thousands"},
      {"x_mm,y_mm,x_mm\n1,2,3\n", "two columns"},
      {"a,b\n1,2\n", "x_mm, y_mm"},
      {"x,y\n1,2\n", "--unit 'x=mm'"},
      {"x_mm,y_mm,note\n1,2,\"open\n3,4,b\n", "unclosed quote"}};
  for (const auto& fault : faults) {
    EXPECT_MENTIONS(refusal([&] {
                      io::read_numbers(write("t.csv", fault.first), {"x_mm", "y_mm"});
                    }),
                    fault.second);
  }
}

TEST_F(Readers, GeometryKeepsEveryDigit) {
  const model::Geometry geometry{
      {{10.0 / 3, 7}}, {"mörtel \"new\"", "stone"}, {{1, {{0.1, 1.0 / 7}, {2, 0}, {1, M_PI}}}}};
  io::write_geometry(folder / "g.json", geometry);
  const model::Geometry copy = io::read_geometry(folder / "g.json");
  EXPECT_EQ(copy.outline.size_mm.x, geometry.outline.size_mm.x);
  EXPECT_EQ(copy.phase_names, geometry.phase_names);
  EXPECT_EQ(copy.regions.at(0).polygon, geometry.regions[0].polygon);
}

TEST_F(Readers, GeometryFaultsAreNamed) {
  const auto read = [&](const std::string& rest) {
    return io::read_geometry(write("g.json", R"({"width_mm": 5, "height_mm": 5, "matrix": "m")" + rest));
  };
  EXPECT_EQ(read(R"(, "regions": [{"phase": "s", "polygon": [[0,0],[1,0],[1,0],[1,1],[0,0]]}]})")
                .regions[0]
                .polygon.size(),
            3);
  EXPECT_MENTIONS(refusal([&] { read("}"); }), "regions");
  EXPECT_MENTIONS(refusal([&] { read(R"(, "regions": [)"); }), "not valid JSON");
  EXPECT_MENTIONS(refusal([&] { read(R"(, "regions": [], "regions": []})"); }), "twice");
  EXPECT_MENTIONS(refusal([&] { read(R"(, "regions": [], "format_version": 99})"); }), "format_version");
  EXPECT_MENTIONS(refusal([&] { read(R"(, "regions": [{"phase": "s", "polygon": [[0,"1"]]}]})"); }),
                  "regions[0].polygon");
  EXPECT_MENTIONS(refusal([&] { read(R"(, "regions": )" + std::string(100'000, '[')); }), "nests deeper");
}

TEST_F(Readers, ADamagedOrMistakenModelIsRefused) {
  const model::TrainingRequest request =
      layered_request(model::Preset::features, model::ReactionModel::depleting);
  const model::Surrogate surrogate{.physics = request.physics,
                                   .mesh = request.mesh,
                                   .horizon_days = 90,
                                   .hidden_layers = 2,
                                   .hidden_units = 31,
                                   .weights = std::vector<float>(50'000, 0.25F),
                                   .features = {1, 2}};
  const io::Path file = folder / "model.h5";
  io::write_surrogate(file, surrogate);
  EXPECT_EQ(io::read_surrogate(file).weights, surrogate.weights);
  EXPECT_EQ(io::read_surrogate(file).physics.reaction.aluminate_mol_m3, 150);
  EXPECT_MENTIONS(refusal([&] { io::read_results(file); }), "not a mesolith-results file");

  std::string bytes = io::read_text(file);
  EXPECT_MENTIONS(refusal([&] { io::read_surrogate(write("short.h5", bytes.substr(0, bytes.size() / 2))); }),
                  "damaged");
  bytes[bytes.size() / 2] ^= 1;
  EXPECT_MENTIONS(refusal([&] { io::read_surrogate(write("flipped.h5", bytes)); }), "damaged");
}

}  // namespace
}  // namespace mesolith::tests
