// What is read from source text without compiling it.
#include <gtest/gtest.h>

#include "base/process.h"
#include "compile/diagnostics.h"
#include "compile/entries.h"
#include "compile/preprocessed.h"
#include "compile/tiling_struct.h"
#include "tilewright_entry/template_keys.h"

namespace tilewright::compile {
namespace {

struct Source : SourceFile {
  explicit Source(std::string written) : SourceFile{"/op/op_kernel/k.cpp", std::move(written)} {
    tokens = tokenize(text);
    code = IncludeSet({this});
  }
  IncludeSet code;
};

TEST(Tokens, LeaveOutWhatTheCompilerDoesNotSee) {
  const std::pair<const char*, const char*> cases[] = {
      {"a /* b */ c // d\ne", "a c e"},
      {"a // b \\\r\n c\r\nd", "a d"},
      {R"(a "b \" // c" '"' d)", R"(a "b \" // c" '"' d)"},
      {"R\"x(a \")\" /* )x\" b", "R\"x(a \")\" /* )x\" b"},
      {"1'000 /*'*/ b", "1'000 b"},
      {"#if 0\ndon't\n#ifdef A\n#else\nx\n#endif\n#else\na\n#endif", "#else a #endif"},
      {"#if 0 || A\na\n#endif", "#if 0 || A a #endif"},
      {"#include <a//b.h>\nc", "#include <a//b.h> c"},
      {"a /* never closed", "a"},
      {"\"never closed\\", "\"never closed\\"},
  };
  for (const auto& [text, seen] : cases) EXPECT_EQ(spelling_of(tokenize(text)), seen) << text;
}

TEST(Entries, AreFoundBehindAnyQualifiers) {
  const Source source(R"(
    // __global__ void commented(int);
    namespace done {}
    namespace a::b { extern "C" __global__ __aicore__ void
      first(GM_ADDR x) {} }
    template <int N> __aicore__ __global__ __attribute__((noinline)) void second(GM_ADDR x) {})");
  const auto entries = entries_in(source.code);
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ(entries[0].near(0), "first");
  EXPECT_EQ(entries[0].location().line, 5);
  EXPECT_EQ(namespace_at(source.tokens, entries[0].at), "a::b::");
  EXPECT_EQ(entries[1].near(0), "second");
  EXPECT_EQ(namespace_at(source.tokens, entries[1].at), "");
}

TEST(Constants, AreEvaluatedOrLeftUnknown) {
  const Source source(
      "#define A (2 + B)\nconstexpr uint64_t B = 0x10UL;\nenum { C = 3, D = D };\nint E = 1;");
  const std::pair<const char*, std::optional<uint64_t>> cases[] = {
      {"10000000000000000001UL", 10000000000000000001UL},
      {"A * 2 - ns::C - 1", 32},
      {"B / 4 * 2", 8},
      {"1 / 0", {}},
      {"D", {}},
      {"E", {}},
      {"1.5", {}},
      {"f(1)", {}}};
  for (const auto& [text, value] : cases)
    EXPECT_EQ(source.code.evaluate(tokenize(text)), value) << text;
}

TEST(PlainStruct, IsReadOnlyIfItsSizeAgrees) {
  const Source source(R"(
    enum class Mode : uint8_t { A };
    struct In { int16_t a = -1, b{2}; };
    struct Data { public: static const int N = 2; Mode mode; In in[N]; std::uint64_t big; float f; };
    struct Odd { Unknown u; };)");
  struct {
    uint8_t mode = 7;
    int16_t in[4] = {-1, 2, -3, 4};
    uint64_t big = UINT64_MAX;
    float f = 0.1F;
  } const data;
  const auto layout = plain_struct(source.code, "Data", sizeof data);
  ASSERT_TRUE(layout);
  const std::vector<std::pair<std::string, std::string>> expected = {
      {"mode", "7"},     {"in[0].a", "-1"}, {"in[0].b", "2"},
      {"in[1].a", "-3"}, {"in[1].b", "4"},  {"big", "18446744073709551615"},
      {"f", "0.1"}};
  const auto bytes = std::as_bytes(std::span(&data, 1));
  EXPECT_EQ(field_values(*layout, bytes), expected);
  EXPECT_EQ(field_values(*layout, bytes.first(20)).size(), 5U);
  EXPECT_EQ(plain_struct(source.code, "Data", 21).value().fields[2].offset, 9U) << "packed";
  EXPECT_FALSE(plain_struct(source.code, "Data", 40));
  EXPECT_FALSE(plain_struct(source.code, "Odd", 4));
}

TEST(TemplateKeys, PackEachArgumentFromTheLowestBitUp) {
  using namespace keys;
  constexpr Parameters kDeclared = {
      Values(keys::Kind::Type, "T", 8, {1, 27}),
      Values(keys::Kind::Unsigned, "N", 4, {kRangesThenList, 2, 0, 2, 7, 8, 50}),
      Values(keys::Kind::Plain, "B", 1, {0, 1})};
  uint64_t place = 0;
  for (const uint64_t value : {0, 1, 2, 7, 8, 50}) {
    const uint64_t key = key_of(kDeclared, {27, value, true});
    EXPECT_EQ(key, 27 + (place++ << 8) + (1 << 12));
    EXPECT_EQ(decode(kDeclared, key, 1), value);
  }
  EXPECT_EQ(key_of(kDeclared, {27, 3, true}), kInvalidKey);
  EXPECT_EQ(key_of(kDeclared, {2, 0, true}), kInvalidKey);
  EXPECT_EQ(key_of(kDeclared, {27, 0}), kInvalidKey);
}

TEST(Preprocessed, KeepsLinesAndDependsOnlyOnTheCode) {
  const auto normal = [](std::string_view output) {
    return normalize(output, [](const std::string& path, bool system) {
      return path.starts_with("/scratch") ? FileOrigin::Generated
             : system                     ? FileOrigin::Library
                                          : FileOrigin::User;
    });
  };
  const std::string text = normal(
      "# 1 \"/scratch-1/k.cpp\"\n\n\n# 1 \"/\\347\\256\\227 \\\"a\\\\\" 1\na\n\n\nb\n"
      "# 1 \"/usr/x\" 1 3 4\nsystem\n# 40 \"/k.cpp\" 2\n#pragma unroll N\nc\n");
  EXPECT_EQ(normal("# 1 \"/scratch-2/k.cpp\"\n# 1 \"/算 \\\"a\\\\\"\na\n# 4 \"/算 \\\"a\\\\\"\nb\n"
                   "# 1 \"/usr/x\" 3\nsystem\n# 41 \"/k.cpp\"\nc\n"),
            text);
  const auto file = read_preprocessed(text);
  const IncludeSet code({file.get()});
  EXPECT_EQ(code.find("b").at(0).location(), (Location{"/算 \"a\\", 4}));
  EXPECT_EQ(code.find("c").at(0).location(), (Location{"/k.cpp", 41}));
  EXPECT_FALSE(code.has("system"));
}

TEST(Diagnostics, TellTheUsersSlipFromWhatIsNotModelled) {
  using enum Reason;
  const std::string own[] = {"/op/k.cpp"};
  const std::tuple<const char*, Reason, const char*> cases[] = {
      {"'Foo' was not declared in this scope; did you mean 'Fog'?", CompileError,
       "'Foo' is not declared; did you mean 'Fog'?"},
      {"no member named 'DataCoppy' in namespace 'AscendC'", CompileError, "mean 'DataCopy'?"},
      {"'Frobnicate' in namespace 'AscendC' does not name a type", CompileError, "is not declared"},
      {"'Init' was not declared in this scope", CompileError, "'Init' is not declared"},
      {"'DataCopy' was not declared in this scope; did you mean 'AscendC::DataCopy'?", CompileError,
       "mean 'AscendC::DataCopy'?"},
      {"'class Mine' has no member named 'ToFile'", CompileError, "no member 'ToFile'"},
      {"'class AscendC::TPipe' has no member named 'EnQue'", CompileError, "no member 'EnQue'"},
      {"'PhiloxRandom' is not a member of 'AscendC'", NotModelled, "documents 'PhiloxRandom'"},
      {"use of undeclared identifier 'PhiloxRandom'", NotModelled, "documents 'PhiloxRandom'"},
      {"'PhiloxRandom' is not a member of 'mine'", CompileError, "is not declared"},
      {"unknown type name 'TCubeTiling'", NotModelled, "'TCubeTiling' belongs to the Cube"},
      {"'hccl/hccl.h' file not found", NotModelled, "'hccl' belongs to communication"},
      {"mine.h: No such file or directory", CompileError, "give its folder with -I"},
      {"expected ';'", CompileError, "does not compile\nk.cpp:3: error: expected ';'"},
  };
  for (const auto& [error, reason, words] : cases) {
    const Failure failure =
        describe_failure(std::string("/op/k.cpp:3:1: error: ") + error, "/op", own);
    EXPECT_EQ(failure.reason, reason) << error;
    EXPECT_EQ(failure.location, (Location{"/op/k.cpp", 3})) << error;
    const std::string& text = failure.message.in(Language::English);
    EXPECT_NE(text.find(words), std::string::npos) << text;
    EXPECT_NE(failure.message.in(Language::Chinese), text);
  }
}

TEST(Diagnostics, NameFailuresThatHaveNoLine) {
  const Failure link = describe_failure("ld: k.o: undefined reference to `f(int)'", "/op", {});
  EXPECT_TRUE(link.message.in(Language::English).starts_with("'f(int)' is used, but"));
  EXPECT_EQ(describe_load_failure("x.so: undefined symbol: _Z1fi").message, link.message);
  EXPECT_EQ(
      describe_failure("g++: fatal error: Killed signal terminated program cc1plus", "/op", {})
          .reason,
      Reason::Environment);
}

TEST(Process, TakesAFolderAndVariablesAndReportsItsEnd) {
  Process child(
      {"sh", "-c", "echo $PWD $HOME; echo hi >&3; exit 7"},
      {.channel = true, .captures_output = true, .environment = {"HOME=here"}, .folder = "/"});
  EXPECT_EQ(child.read_output(), "/ here\n");
  EXPECT_EQ(describe_exit(child.wait()).in(Language::English), "exits with status 7");
  EXPECT_THROW(Process({"no-such-program"}), std::system_error);
}

TEST(Compiler, IsSplitIntoWordsWithNothingExpanded) {
  const std::vector<std::string> words = {"ccache", "/a b/g++", "-DX=$(y) z", "it's"};
  EXPECT_EQ(split_words(R"( ccache  /a\ b/g++ -DX='$(y) z' "it's")"), words);
}

}  // namespace
}  // namespace tilewright::compile
