// What is read from source text without compiling it.
#include <gtest/gtest.h>

#include "base/process.h"
#include "compile/diagnostics.h"
#include "compile/layout.h"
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
    #ifndef __global__
    #define __global__
    #endif
    // __global__ void commented(int);
    namespace done {}
    namespace a::b { extern "C" __global__ __aicore__ void
      first(GM_ADDR x) {} }
    template <int N> __aicore__ __global__ __attribute__((noinline)) void second(GM_ADDR x) {})");
  const auto entries = entries_in(source.code);
  ASSERT_EQ(entries.size(), 2U);
  EXPECT_EQ(entries[0].near(0), "first");
  EXPECT_EQ(entries[0].line(), 8);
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

TEST(Diagnostics, NameWhatIsMissingInEitherCompilersWords) {
  const std::string own[] = {"/op/k.cpp"};
  const std::pair<const char*, const char*> cases[] = {
      {"/op/k.cpp:3:1: error: 'Foo' was not declared in this scope; did you mean 'Fog'?",
       "k.cpp:3: 'Foo' is neither"},
      {"/op/k.cpp:3:1: error: no member named 'Foo' in namespace 'AscendC'",
       "k.cpp:3: 'Foo' is neither"},
      {"/op/k.cpp:3:1: error: 'Foo' in namespace 'AscendC' does not name a type",
       "k.cpp:3: 'Foo' is neither"},
      {"/op/k.cpp:3:1: error: expected ';'\n/op/k.cpp:9:1: error: unknown type name 'TCubeTiling'",
       "k.cpp:9: 'TCubeTiling' belongs to the Cube"},
      {"/op/k.cpp:1:1: fatal error: 'hccl/hccl.h' file not found",
       "k.cpp:1: 'hccl' belongs to communication"},
      {"ld: k.o: undefined reference to `f(int)'", "'f(int)' is used, but"},
      {"g++: fatal error: Killed signal terminated program cc1plus",
       "the operator does not compile\nerror: Killed"},
  };
  for (const auto& [output, start] : cases) {
    const std::string text = describe_failure(output, "/op", own);
    EXPECT_TRUE(text.starts_with(start)) << text;
  }
  EXPECT_TRUE(
      describe_load_failure("x.so: undefined symbol: _Z1fi").starts_with("'f(int)' is used"));
}

TEST(Compiler, IsSplitIntoWordsWithNothingExpanded) {
  const std::vector<std::string> words = {"ccache", "/a b/g++", "-DX=$(y) z", "it's"};
  EXPECT_EQ(split_words(R"( ccache  /a\ b/g++ -DX='$(y) z' "it's")"), words);
}

}  // namespace
}  // namespace tilewright::compile
