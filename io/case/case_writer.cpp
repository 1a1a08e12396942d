#include "io/case/case_writer.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "io/case/settings.hpp"

namespace mesolith::io {
namespace {

using base::text;

/// JSON's strings are valid TOML.
std::string toml_string(std::string_view value) { return nlohmann::json(value).dump(); }

/// A setting's value as TOML, or nothing if it has none. Numbers take the shortest form that reads back
/// exactly.
struct Spell {
  template <class Plain>
  std::string operator()(Plain* value) const {
    return fmt::format("{}", *value);
  }
  std::string operator()(std::optional<double>* value) const { return *value ? (*this)(&**value) : ""; }
  std::string operator()(std::optional<std::string>* value) const {
    return *value ? toml_string(**value) : "";
  }
  std::string operator()(std::vector<double>* values) const {
    return values->empty() ? "" : fmt::format("[{}]", fmt::join(*values, ", "));
  }
  std::string operator()(const Choice& choice) const {
    std::vector<std::string> names;
    for (const int index : choice.get()) names.push_back(toml_string(choice.names[index]));
    if (names.empty()) return "";
    return choice.several ? text("[", base::comma_list(names), "]") : names.front();
  }
};

std::string value_of(const Setting& setting) { return std::visit(Spell{}, setting.target); }

std::string table_row(const std::string& prefix, const Setting& setting) {
  const auto* choice = std::get_if<Choice>(&setting.target);
  const std::string numbers = setting.range.high > 0 ? setting.range.describe() : "";
  return text("| `", prefix, setting.key, "` | ",
              choice != nullptr ? base::comma_list(choice->names) : numbers, " | ",
              setting.required ? "required" : value_of(setting), " | ", setting.meaning, " |\n");
}

/// `pack` needs no transport, so a required number may never have been given.
bool is_used(const Setting& setting) {
  const auto* number = std::get_if<double*>(&setting.target);
  return setting.applies && !value_of(setting).empty() &&
         (number == nullptr || setting.range.holds(**number));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> used_keys(model::Case input) {
  std::vector<std::pair<std::string, std::string>> keys;
  const auto add = [&](const std::string& prefix, const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) {
      if (is_used(setting)) keys.emplace_back(prefix + setting.key, value_of(setting));
    }
  };
  add("", settings_of(input));
  for (auto& [name, entry] : input.phases) add(text("phases.", name, "."), phase_keys(entry));
  return keys;
}

std::string resolved_case(model::Case input) {
  std::string document = text("format_version = ", case_format_version, "\n");
  std::string section;
  for (const Setting& setting : settings_of(input)) {
    if (!is_used(setting)) continue;
    const std::size_t dot = setting.key.find('.');
    if (setting.key.substr(0, dot) != section)
      document += text("\n[", section = setting.key.substr(0, dot), "]\n");
    document += text(setting.key.substr(dot + 1), " = ", value_of(setting), "\n");
  }
  document += "\n[phases]\n";
  for (auto& [name, entry] : input.phases) {
    std::vector<std::string> parts;
    for (const Setting& setting : phase_keys(entry)) {
      if (!value_of(setting).empty()) parts.push_back(text(setting.key, " = ", value_of(setting)));
    }
    document += text(toml_string(name), " = { ", base::comma_list(parts), " }\n");
  }
  return document;
}

std::string resolved_as_released(model::Case input) {
  const model::TrainingSettings usual;
  model::TrainingSettings& training = input.training;
  if (training.steps == usual.steps || training.steps == model::range_steps ||
      training.steps == model::history_steps)
    training.steps = 10'000;
  if (training.points == usual.points) training.points = 4096;
  if (input.pinn_tolerance == model::usual_pinn_tolerance) input.pinn_tolerance = 0.05;
  return resolved_case(input);
}

std::string key_table() {
  model::Case input;
  model::PhaseEntry phase;
  std::string table = "| Key | Values | Default | Meaning |\n|---|---|---|---|\n";
  for (const Setting& setting : settings_of(input)) table += table_row("", setting);
  for (const Setting& setting : phase_keys(phase)) table += table_row("phases.NAME.", setting);
  return table;
}

}  // namespace mesolith::io
