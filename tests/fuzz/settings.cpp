// Any settings file either is refused, or gives a case and the command for it.
#include "io/settings.h"

#include "cases/verdict.h"
#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  const Flags flags = input.size() % 2 == 0 ? Flags{} : Flags{{"--shape", {"x=4,8"}}};
  const Settings settings = parse_settings("op", input, flags);
  if (!settings.soc.empty() && !find_soc(settings.soc).runs()) return;
  const CaseMaker maker(settings, fuzzed_signature());
  const std::vector<int64_t> values(maker.letters().size(), 3);
  const Case one =
      maker.make(maker.platform(), maker.combinations().back(), values, maker.attribute_sets() - 1);
  require(reproduce_command(maker, one).starts_with("tilewright run op "));
  require(maker.single().attributes.size() == one.attributes.size());
}

}  // namespace tilewright
