#include "io/case/geometry_file.hpp"

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/errors.hpp"
#include "io/case/stl_file.hpp"

namespace mesolith::io {
namespace {

using base::text;
using nlohmann::json;

constexpr int format_version = 1;
constexpr int deepest_nesting = 16;
constexpr std::size_t most_face_vertices = 512;

class Reader {
 public:
  explicit Reader(const Path& path) : folder_(path.parent_path()), source_(path.string()) {}

  [[nodiscard]] json parse(const std::string& content) const {
    // JSON lets a repeated key replace the first, which would drop regions unseen.
    std::vector<std::set<std::string>> keys;
    const auto watch = [&](int depth, json::parse_event_t event, const json& item) {
      if (depth > deepest_nesting) refuse("the file", text("nests deeper than ", deepest_nesting, " levels"));
      if (event == json::parse_event_t::object_start) keys.emplace_back();
      if (event == json::parse_event_t::object_end) keys.pop_back();
      if (event == json::parse_event_t::key && !keys.back().insert(item).second)
        refuse(item.dump(), "is given twice");
      return true;
    };
    try {
      return json::parse(content, watch);
    } catch (const json::exception& error) {
      refuse("the file", text("is not valid JSON: ", error.what()));
    }
  }

  [[nodiscard]] model::Geometry geometry(const json& document) const {
    if (document.is_object() && document.value("format_version", json(format_version)) != format_version) {
      refuse("format_version",
             text("is not one that this Mesolith reads; it reads version ", format_version));
    }
    model::Geometry result{outline(document), {name(member(document, "matrix", "the file"), "matrix")}, {}};
    const json& regions = member(document, "regions", "the file");
    if (!regions.is_array()) refuse("regions", "must be a list");
    for (const json& region : regions) {
      const std::string where = text("regions[", result.regions.size(), "]");
      const int phase = result.add_phase(name(member(region, "phase", where), where + ".phase"));
      if (!result.outline.solid()) {
        if (region.contains("polyhedron") || region.contains("stl"))
          refuse("the file", "has a polyhedron, but no \"length_mm\"");
        result.regions.push_back({phase, polygon(member(region, "polygon", where), where + ".polygon")});
      } else if (region.contains("stl")) {
        if (region.contains("polyhedron") || !region["stl"].is_string())
          refuse(where + ".stl", "must be a file's name in quotes, in place of a polyhedron");
        result.regions.push_back({phase, {}, read_stl(folder_ / region["stl"].get<std::string>())});
      } else {
        result.regions.push_back(
            {phase, {}, polyhedron(member(region, "polyhedron", where), where + ".polyhedron")});
      }
    }
    return result;
  }

 private:
  [[noreturn]] void refuse(const std::string& where, const std::string& fault) const {
    throw base::InputError(source_, ": ", where, " ", fault);
  }

  [[nodiscard]] const json& member(const json& object, const char* key, const std::string& where) const {
    if (!object.contains(key)) refuse(where, text("has no \"", key, "\""));
    return object[key];
  }

  [[nodiscard]] double length(const json& document, const char* key) const {
    const json& value = member(document, key, "the file");
    if (!value.is_number() || value < 1e-3 || value > 1e4)
      refuse(key, "must be a number from 0.001 to 10000");
    return value;
  }

  [[nodiscard]] model::Outline outline(const json& document) const {
    const bool solid = document.contains("length_mm");
    const model::Point size{length(document, "width_mm"), length(document, "height_mm"),
                            solid ? length(document, "length_mm") : 0};
    const json shape = document.value("shape", json("rectangle"));
    if (shape == "rectangle") return {size};
    if (shape != (solid ? "cylinder" : "disc") || size.x != (solid ? size.z : size.y) || size.x < 1) {
      refuse(
          "shape",
          R"(must be "rectangle", or "disc" with equal width and height of at least 1 mm, or "cylinder" with such a width and length)");
    }
    return {size, solid ? model::Shape::cylinder : model::Shape::disc};
  }

  [[nodiscard]] model::Point point(const json& vertex, std::size_t dimension,
                                   const std::string& where) const {
    const auto coordinate = [](const json& value) {
      return value.is_number() && std::abs(value.get<double>()) <= 1e6;
    };
    if (!vertex.is_array() || vertex.size() != dimension ||
        !std::all_of(vertex.begin(), vertex.end(), coordinate))
      refuse(where, text("has the vertex ", vertex.dump().substr(0, 80), ", which is not [x, y",
                         dimension == 3 ? ", z" : "", "] in mm"));
    return {vertex[0], vertex[1], dimension == 3 ? vertex[2].get<double>() : 0};
  }

  [[nodiscard]] model::Polyhedron polyhedron(const json& object, const std::string& where) const {
    const json& vertices = member(object, "vertices", where);
    const json& faces = member(object, "faces", where);
    if (!vertices.is_array() || !faces.is_array()) refuse(where, "must have lists as its vertices and faces");
    model::Polyhedron body;
    for (const json& vertex : vertices) body.vertices.push_back(point(vertex, 3, where));
    const auto is_index = [&](const json& value) {
      return value.is_number_unsigned() && value < vertices.size();
    };
    for (const json& face : faces) {
      if (!face.is_array() || face.size() < 3 || face.size() > most_face_vertices ||
          !std::all_of(face.begin(), face.end(), is_index))
        refuse(where,
               text("has the face ", face.dump().substr(0, 80), ", which is not 3 to ", most_face_vertices,
                    " indices of its ", vertices.size(), " vertices, counted from 0"));
      body.faces.push_back(face);
    }
    return body;
  }

  [[nodiscard]] std::string name(const json& value, const std::string& where) const {
    if (!value.is_string()) refuse(where, "must be a phase's name in quotes");
    return value;
  }

  [[nodiscard]] model::Polygon polygon(const json& vertices, const std::string& where) const {
    if (!vertices.is_array()) refuse(where, "must be a list of [x, y] vertices");
    const auto repeats = [](model::Point a, model::Point b) {
      return norm(a - b) <= model::snap_distance_mm;
    };
    model::Polygon points;
    for (const json& vertex : vertices) {
      const model::Point p = point(vertex, 2, where);
      if (points.empty() || !repeats(p, points.back())) points.push_back(p);
    }
    if (points.size() > 1 && repeats(points.front(), points.back())) points.pop_back();
    return points;
  }

  Path folder_;
  std::string source_;
};

}  // namespace

model::Geometry read_geometry(const Path& path) {
  const Reader reader(path);
  return reader.geometry(reader.parse(read_input(path)));
}

bool holds_solid(const Path& path) {
  std::ifstream file(path);
  // The text between quotes comes in turn, and a key is followed by a colon.
  for (std::string piece; std::getline(file, piece, '"');) {
    if (piece == "length_mm" && (file >> std::ws).peek() == ':') return true;
    if (piece == "polygon" && (file >> std::ws).peek() == ':') return false;
  }
  return false;
}

void write_geometry(const Path& path, const model::Geometry& geometry) {
  const bool solid = geometry.outline.solid();
  // A region a line keeps the file easy to read and to compare.
  std::string content =
      text(R"({"format_version": )", format_version, R"(, "width_mm": )", json(geometry.outline.size_mm.x),
           R"(, "height_mm": )", json(geometry.outline.size_mm.y),
           solid ? text(R"(, "length_mm": )", json(geometry.outline.size_mm.z)) : "", R"(, "shape": ")",
           model::shape_names[static_cast<int>(geometry.outline.shape)], R"(", "matrix": )",
           json(geometry.phase_names.front()), R"(, "regions": [)");
  for (const model::Region& region : geometry.regions) {
    json points = json::array();
    for (const model::Point p : region.polygon) points.push_back({p.x, p.y});
    for (const model::Point p : region.polyhedron.vertices) points.push_back({p.x, p.y, p.z});
    json entry{{"phase", geometry.phase_names[region.phase]}};
    if (solid)
      entry["polyhedron"] = {{"vertices", points}, {"faces", region.polyhedron.faces}};
    else
      entry["polygon"] = points;
    content += &region == geometry.regions.data() ? "\n  " : ",\n  ";
    content += entry.dump();
  }
  write_text(path, content + "\n]}\n");
}

}  // namespace mesolith::io
