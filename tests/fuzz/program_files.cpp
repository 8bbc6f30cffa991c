// A program's CMakeLists.txt and run.sh may hold any text. Neither is run.
#include "base/file.h"
#include "base/text.h"
#include "fuzz.h"
#include "programs/build_files.h"
#include "programs/instructions.h"

namespace tilewright {

void fuzz(std::string_view input) {
  // A pattern with folders could walk the whole disk.
  const bool leaves = input.find('/') != input.npos || input.find("..") != input.npos;
  if (leaves && lower_case(input).find("glob") != std::string::npos) return;
  file_holding(input, "program/run.sh");
  const std::string dir = folder_of(file_holding(input, "program/CMakeLists.txt"));
  const programs::BuildFiles files = programs::read_build_files(dir, {{"MODE", "npu"}});
  for (const programs::BuildTarget& target : files.targets) {
    for (const std::string& source : target.sources) require(source.starts_with('/'));
  }
  const programs::Instructions instructions = programs::read_instructions(dir);
  for (const std::string& line : instructions.lines)
    (void)instructions.words_of(line, files.variables);
}

}  // namespace tilewright
