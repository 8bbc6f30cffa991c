// libFuzzer's entry, and what the fuzzers share.
#include <filesystem>
#include <fstream>

#include "fuzz.h"

namespace tilewright {
namespace {

struct ScratchFolder {
  std::string path = std::filesystem::temp_directory_path() / "tilewright-fuzz-XXXXXX";

  ScratchFolder() { require(mkdtemp(path.data()) != nullptr); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }
};

}  // namespace

std::string file_holding(std::string_view text, const std::string& name) {
  static const ScratchFolder folder;
  const std::filesystem::path path = folder.path + '/' + name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

Signature fuzzed_signature() {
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

}  // namespace tilewright

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    tilewright::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const tilewright::BadInput& error) {
    tilewright::require(*error.what() != '\0');
  }
  return 0;
}
