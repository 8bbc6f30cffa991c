// Any settings file either is refused, or gives a case and the command for it.
#include "io/settings.h"

#include "cases/verdict.h"
#include "fuzz.h"

namespace tilewright {
namespace {

Signature signature() {
  const std::vector<DType> types = {DType::Float16, DType::Float32};
  return {"Fuzzed",
          {{"x", Presence::Required, types},
           {"w", Presence::Optional, types},
           {"list", Presence::Dynamic, types}},
          {{"y", Presence::Required, types}, {"parts", Presence::Dynamic, types}},
          {{"b", false, false},
           {"i", false, int64_t{0}},
           {"f", false, 0.0},
           {"s", false, std::string()},
           {"li", false, std::vector<int64_t>()},
           {"ll", false, std::vector<std::vector<int64_t>>()}},
          {"ascend910b"},
          2};
}

}  // namespace

void fuzz(std::string_view input) {
  const Flags flags = input.size() % 2 == 0 ? Flags{} : Flags{{"--shape", {"x=4,8"}}};
  const Settings settings = parse_settings("op", input, flags);
  if (!settings.soc.empty() && !find_soc(settings.soc).runs()) return;
  const CaseMaker maker(settings, signature());
  const std::vector<int64_t> values(maker.letters().size(), 3);
  const Case one =
      maker.make(maker.platform(), maker.combinations().back(), values, maker.attribute_sets() - 1);
  require(reproduce_command(maker, one).starts_with("tilewright run op "));
  require(maker.single().attributes.size() == one.attributes.size());
}

}  // namespace tilewright
