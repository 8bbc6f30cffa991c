// What the device's compiler would reject, and what an operator's build files ask of it.
#include "compile/rejections.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <set>

#include "base/file.h"
#include "base/text.h"
#include "compile/build_files.h"
#include "compile/builder.h"
#include "compile/device_code.h"
#include "compile/preprocessed.h"

namespace tilewright::compile {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() { path = mkdtemp(path.data()); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  void write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories(folder_of(path + name));
    write_file(path + name, text);
  }

  std::string path = ::testing::TempDir() + "rejections-XXXXXX";
};

// A comment names the rule that its line breaks.
constexpr std::string_view kRejectedKernel = R"(# 1 "/算子/my kernel.cpp"
using namespace AscendC;
using Index = uint32_t;
constexpr uint32_t kLength = 8;
constexpr float kScale = 0.25f;
inline float Plain(float x) { return x; }
constexpr float Folding(float x) { return x; }
float OnHost(uint32_t n) { return n * 0.5 + expf(1.0f * n); }
struct Settings { Settings() {} int32_t count = 1; };
template <class T> class Derived : public Settings { T more = 2; };
template <class T> __aicore__ inline float Widen(T n) {
  if constexpr (sizeof(T) == 2) return static_cast<uint32_t>(n); else return n;
}
template <class T> __aicore__ inline float Narrow(T n) {
  return n;  // unsigned-to-float
}
extern "C" __global__ __aicore__ void kernel(__gm__ uint8_t* address, uint32_t n, float x, float* out) {
  Index index = n + 1;
  out[0] = 1.0f / static_cast<float>(n);  // unsigned-to-float
  out[1] = index;  // unsigned-to-float
  out[2] = static_cast<float>(static_cast<int64_t>(n)) + kLength + Widen<int32_t>(n) + Narrow(n);
  index = x;  // float-to-unsigned
  index += static_cast<int32_t>(x);
  out[3] = x * 2.0;  // double-in-kernel
  out[4] = x + static_cast<float>(kScale * 0.5) + static_cast<float>(1.0 / kLength);
  out[5] = 1.0 / static_cast<int32_t>(index);  // double-in-kernel
  out[6] = expf(x);  // library-call
  out[7] = fabsf(x);  // library-call
  out[8] = sqrt(x) + abs(x) + max(x, 0.0f);
  out[9] = Plain(x);  // host-function-call
  out[10] = Folding(x) + Settings().count + Derived<int>().count;
  GlobalTensor<float> global;
  global.SetGlobalBuffer((__gm__ float*)address);
  global.SetGlobalBuffer((float*)address);  // cast-drops-gm
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 1, 256);  // overload-not-declared
  TQue<TPosition::VECIN, 1> queue;
  const LocalTensor<float> tensor = queue.AllocTensor<float>();
  Duplicate(tensor, 0, 8);  // overload-not-declared
  Duplicate<float>(tensor, 0, 8);
  Adds(tensor, tensor, 1, 8);  // overload-not-declared
  Adds(tensor, tensor, 1.0f, 8);
  DataCopy(tensor, global, DataCopyParams{1, n, 0, 0});  // narrowing-in-braces
  DataCopy(tensor, global, DataCopyParams{1, kLength, 0, 0});
  queue.FreeTensor(tensor);  // overload-not-declared
  struct { uint32_t n; } counts[1] = {{n}}, *tiling = counts;
  out[11] = (n != 0) ? (float)1.0 / tiling->n : 0;
  out[12] /= n * index;
  out[13] = x > n ? n : static_cast<float>(n * x) + 1.0f * index;
  index *= x;
  const float length = tiling->n * 1.0f;
  Widen(1.f * n + length);
  out[14] = x / (float)tiling->n;  // unsigned-to-float
  out[15] = x * float(n + index);  // unsigned-to-float
  const float both = n * index;  // unsigned-to-float
  const uint32_t product = both * x;  // float-to-unsigned
  out[16] = static_cast<float>(tiling->n - product) - x;  // unsigned-to-float
  Muls(tensor, tensor, 1.0f / tiling->n, 8);
  tensor.SetValue(0, tiling->n * x);
  Widen<float>(x < n ? n : x);
  Widen<float>(x / static_cast<float>(n));  // unsigned-to-float
  Widen<float>((float)n * x);  // unsigned-to-float
  Widen<float>(tiling->n);  // unsigned-to-float
}
)";

TEST(Rejections, AreTheSameWithEitherCompiler) {
  const ScratchFolder cache;
  setenv("TILEWRIGHT_CACHE_DIR", cache.path.c_str(), 1);
  std::set<std::string> expected;
  int number = -1;
  for (const std::string_view line : split(kRejectedKernel, '\n')) {
    ++number;
    const size_t comment = line.find("// ");
    if (comment != line.npos)
      expected.insert(fmt::format("{} {}", number, line.substr(comment + 3)));
  }
  const auto file = read_preprocessed(std::string(kRejectedKernel));
  const Unit unit{Side::Kernel,
                  {{"kernel.cpp", library_declarations(IncludeSet({file.get()})) + file->text}}};
  for (const char* compiler : {"g++", "clang++"}) {
    if (find_program(compiler).empty()) continue;
    std::set<std::string> found;
    for (const Finding& finding :
         device_rejections(Builder("/", BuildFor::Run, {compiler}).build(unit))) {
      EXPECT_EQ(finding.file, "/算子/my kernel.cpp");
      found.insert(fmt::format("{} {}", finding.line, name_of(finding.rule)));
    }
    EXPECT_EQ(found, expected) << compiler;
  }
}

TEST(Rejections, AKeyMustBeANumber) {
  const auto rejects = [](const std::string& tests, uint64_t key) {
    const auto file = read_preprocessed(
        "# 1 \"k.cpp\"\nconstexpr int kNone = 0; constexpr int kTwo = 2;" + tests + '\n');
    return !key_rejections(IncludeSet({file.get()}), key).empty();
  };
  EXPECT_TRUE(rejects("TILING_KEY_IS(1) TILING_KEY_IS(kTwo)", 2));
  EXPECT_FALSE(rejects("TILING_KEY_IS(1) TILING_KEY_IS(kTwo)", 1));
  EXPECT_FALSE(rejects("TILING_KEY_IS(kTwo) TILING_KEY_IS(2)", 2));
  EXPECT_FALSE(rejects("TILING_KEY_IS(kNone)", 0));
}

TEST(Rejections, AStandardNameNeedsItsHeader) {
  const auto count = [](const std::string& first_line, const std::string& kept_line) {
    SourceFile written{"k.cpp", first_line + "\nfloat top = FLT_MAX;\n"};
    written.tokens = tokenize(written.text);
    const auto kept = read_preprocessed("# 2 \"k.cpp\"\n" + kept_line + '\n');
    return undeclared_names(IncludeSet({&written}), IncludeSet({kept.get()})).size();
  };
  EXPECT_EQ(count("#include <cstdint>", "float top = 3e38f;"), 1);
  EXPECT_EQ(count("#include <cfloat>", "float top = 3e38f;"), 0);
  EXPECT_EQ(count("#define FLT_MAX 3e38f", "float top = 3e38f;"), 0);
  EXPECT_EQ(count("#ifdef ON_CPU", ""), 0);
}

TEST(BuildFiles, TurnAutomaticSynchronisationOffForTheirOperatorAndChip) {
  const std::pair<const char*, bool> cases[] = {
      {"add_ops_compile_options(ALL OPTIONS -g --cce-auto-sync=off)", false},
      {"add_ops_compile_options(\r\n OP_NAME AddOne\r\n OPTIONS \"--cce-auto-sync=off\"\r\n)",
       false},
      {"add_ops_compile_options(OP_NAME Other OPTIONS --cce-auto-sync=off)", true},
      {"add_ops_compile_options(ALL COMPUTE_UNIT Ascend910B4 OPTIONS --cce-auto-sync=off)", false},
      {"add_ops_compile_options(ALL COMPUTE_UNIT Ascend310P3 OPTIONS --cce-auto-sync=off)", true},
      {"# add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)", true},
      {"#[[\nadd_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)\n]]", true},
      {"add_ops_compile_options(ALL OPTIONS --cce-auto-sync=on)", true},
      {"if(A)\nadd_kernel_sources(AUTO_SYNC false)\nendif()", false},
      {"add_kernel_sources(COMPUTE_UNITS ascend950 AUTO_SYNC false)", true},
  };
  const ScratchFolder folder;
  for (const auto& [text, on] : cases) {
    folder.write("/op_kernel/CMakeLists.txt", text);
    EXPECT_EQ(synchronises_automatically(folder.path, "AddOne", "ascend910b"), on) << text;
  }
}

TEST(BuildFiles, IncludeTheRepositorysList) {
  const ScratchFolder root;
  root.write("/scripts/kernel/binary_config/ascendc_config.json", R"([
    {"name": "A", "compute_units": ["ascend910b"], "auto_sync": false},
    {"name": "B", "compute_units": ["ascend910b", "ascend310p"], "auto_sync": {"ascend310p": false}}])");
  const std::string dir = root.path + "/math/op";
  EXPECT_FALSE(synchronises_automatically(dir, "A", "ascend910b"));
  EXPECT_TRUE(synchronises_automatically(dir, "A", "ascend310p"));
  EXPECT_TRUE(synchronises_automatically(dir, "B", "ascend910b"));
  EXPECT_FALSE(synchronises_automatically(dir, "B", "ascend310p"));
  EXPECT_TRUE(synchronises_automatically(dir, "C", "ascend910b"));
}

}  // namespace
}  // namespace tilewright::compile
