#include "compile/device_macros.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"

namespace tilewright::compile {

std::string define(std::string_view name, std::string_view value) {
  return fmt::format("#define {} {}\n", name, value);
}

const std::vector<std::pair<std::string, int>>& numbered_macros() {
  static const auto kMacros = [] {
    std::vector<std::pair<std::string, int>> macros = {
#define TILEWRIGHT_ROW(name, number, bits) {"DT_" #name, number},
        TILEWRIGHT_DATA_TYPES(TILEWRIGHT_ROW)
#undef TILEWRIGHT_ROW
    };
    for (int format = 0; format < ge::FORMAT_END; ++format) {
      macros.emplace_back(
          fmt::format("FORMAT_{}", ge::GetFormatName(static_cast<ge::Format>(format))), format);
    }
    return macros;
  }();
  return kMacros;
}

std::string chip_macros(const Soc& soc) {
  constexpr std::pair<Arch, std::string_view> kFlags[] = {
      {Arch::A910, "__DAV_C100__"}, {Arch::A310P, "__DAV_M200__"},  {Arch::A310B, "__DAV_M300__"},
      {Arch::A2, "__DAV_C220__"},   {Arch::A2, "__DAV_C220_VEC__"}, {Arch::A2, "__DAV_VEC__"},
      {Arch::A950, "__DAV_C310__"}, {Arch::A950, "__DAV_VEC__"}};
  std::string text = define("__CCE__", "1") + define("__NPU_DEVICE__", "1") +
                     define("__CCE_AICORE__", std::to_string(soc.cce_aicore)) +
                     define("__NPU_ARCH__", std::to_string(soc.npu_arch));
  for (const auto& [arch, flag] : kFlags) {
    if (arch == soc.arch) text += define(flag, "1");
  }
  return text;
}

std::string type_macros(const Declaration& declaration, int combination) {
  std::string text;
  std::set<std::string> named;
  auto format = declaration.formats.at(combination).begin();
  for (const auto* side : {&declaration.signature.inputs, &declaration.signature.outputs}) {
    for (const Parameter& parameter : *side) {
      const TypeNames& type = names_of(parameter.dtypes[combination]);
      std::string name = upper_case(parameter.name);
      // An output that is named like an input is a reference to it.
      if (!named.insert(name).second) name += "_REF";
      text += define("DTYPE_" + name, type.kernel) +
              define("ORIG_DTYPE_" + name, std::to_string(type.host)) +
              define("FORMAT_" + name, std::to_string(*format++));
    }
  }
  return text;
}

std::string key_macros(uint64_t key) {
  return "#undef TILING_KEY_VAR\n#undef TILING_KEY_IS\n#undef TILING_KEY_LIST\n" +
         define("TILING_KEY_VAR", fmt::format("{}UL", key)) +
         define("TILING_KEY_IS(key)", "(TILING_KEY_VAR == (key))") +
         define("TILING_KEY_LIST(...)",
                "::tilewright::entry::is_among(TILING_KEY_VAR, __VA_ARGS__)");
}

}  // namespace tilewright::compile
