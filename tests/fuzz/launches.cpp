// Any text of a host program either is refused, or has its launches and calls rewritten.
#include "compile/program_code.h"
#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  const compile::ProgramCode program("# 1 \"/op/main.asc\"\n" + std::string(input) + '\n', {});
  try {
    require(!program.text({&program, 1}).empty());
  } catch (const NoVerdict& error) {
    require(*error.what() != '\0');
  }
}

}  // namespace tilewright
