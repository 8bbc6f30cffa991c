// libFuzzer's entry.
#include "fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    tilewright::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const tilewright::BadInput& error) {
    tilewright::require(*error.what() != '\0');
  }
  return 0;
}
