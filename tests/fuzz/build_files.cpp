// Only a build file that speaks of it can turn automatic synchronisation off.
#include "compile/build_files.h"

#include "base/file.h"
#include "base/text.h"
#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  file_holding(input, "scripts/kernel/binary_config/ascendc_config.json");
  const std::string dir = folder_of(file_holding(input, "add/CMakeLists.txt"));
  const bool spoken_of = lower_case(input).find("sync") != std::string::npos;
  const bool escaped = input.find('\\') != input.npos;
  require(compile::synchronises_automatically(dir, "Add", "ascend910b") || spoken_of || escaped);
}

}  // namespace tilewright
