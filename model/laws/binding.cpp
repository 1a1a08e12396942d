#include "model/laws/binding.hpp"

#include <array>

#include "base/errors.hpp"
#include "model/setting.hpp"

namespace mesolith::model {
namespace {

using namespace key_words;

template <class... Isotherms>
struct Catalogue {
  static constexpr std::array<Isotherm, sizeof...(Isotherms)> all{Isotherms()...};
  static constexpr std::array names{Isotherms::form.name...};

  static std::string formulas() {
    return base::comma_list(
        std::array{base::text('`', Isotherms::form.name, "` ", Isotherms::form.formula)...});
  }
};

template <class... Isotherms>
Catalogue<Isotherms...> catalogue_of(std::variant<Isotherms...>);

using Known = decltype(catalogue_of(Isotherm()));

}  // namespace

std::optional<Isotherm> isotherm_numbered(int index) {
  if (index < 0 || index >= std::ssize(Known::all)) return {};
  return Known::all[index];
}

std::vector<Setting> Binding::keys() {
  const Choice choice{
      .names = Known::names,
      .get = [this] { return std::vector{static_cast<int>(isotherm.index())}; },
      .set = [this](const std::vector<int>& chosen) { isotherm = Known::all.at(chosen.front()); }};
  Range beta_range = form().beta.value_or(Range{0, 1e3});
  if (form().beta) beta_range.because = form().name;
  return {{"binding.model", choice, any, optional, always,
           "The bound amount, in mol per m³ of pore solution: " + Known::formulas() + "."},
          {"binding.alpha", &alpha, {0, 1e6}, required, traits().active, "α."},
          {"binding.beta", &beta, beta_range, required, form().beta.has_value(), "β."}};
}

}  // namespace mesolith::model
