#include "compile/library.h"

#include <dlfcn.h>

#include "base/error.h"
#include "compile/diagnostics.h"

namespace tilewright::compile {

void* load_library(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw_failure(describe_load_failure(dlerror()));
  return library;
}

}  // namespace tilewright::compile
