// Whatever reads a kernel's tokens, or the compiler's dump of it, survives any text.
// A form feed separates the source from the dump.
#include <algorithm>

#include "compile/duplicates.h"
#include "compile/intermediate_code.h"
#include "compile/preprocessed.h"
#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  using namespace compile;
  const std::string source(input.substr(0, input.find('\f')));
  const std::string_view dump = input.substr(std::min(source.size() + 1, input.size()));
  const auto file = read_preprocessed("# 1 \"/op/k.cpp\"\n" + source);
  const IncludeSet tokens({file.get()});
  (void)library_declarations(tokens);
  const DeviceCode code(tokens);
  (void)code.casts_dropping_gm();
  for (int line = 1; line <= 8; ++line) (void)code.mixes_double_literal({"/op/k.cpp", line});
  for (const auto read : {read_gimple, read_llvm_module}) {
    for (const IntermediateCode::Statement& statement : read(dump, code).statements)
      require(code.is_own_file(statement.at.file));
  }
  const auto backup = read_preprocessed("# 1 \"/op/old.cpp\"\n" + source);
  require_single_definitions({file.get(), backup.get()}, "Add", "/op");
}

}  // namespace tilewright
