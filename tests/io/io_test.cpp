// Shapes, the settings file, and files that are replaced.
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "base/rules.h"
#include "base/text.h"
#include "io/number.h"
#include "io/options.h"
#include "io/settings.h"
#include "refusal.h"

namespace tilewright {
namespace {

using Row = std::pair<std::string, std::string>;

TEST(Shapes, ReadInEverySpelling) {
  for (const char* text :
       {"8,2048", "8x2048", "[8, 2048]", "(8, 2048,)", " 8 × 2048", "8，2048", "2*4,2048",
        "{8,2048}", "（8，2048，）", "torch.Size([8, 2048])", "2^3,2**11", "8e0,2.048e3"}) {
    EXPECT_EQ(parse_shape(text), (Shape{8, 2048})) << text;
  }
  EXPECT_EQ(parse_shape("[]"), Shape{});
  EXPECT_EQ(parse_shape("0,3"), (Shape{0, 3}));
  EXPECT_EQ(to_text(parse_shape_pattern("m x n*2*k")), "m,2*n*k");
}

TEST(Numbers, MayBePowersAndSizesMayHaveUnits) {
  EXPECT_EQ(parse_shape("1e6"), Shape{1'000'000});
  EXPECT_EQ(parse_shape("1e+06+1"), Shape{1'000'001});
  EXPECT_EQ(parse_dim_range("1..2^20"), (DimRange{1, 1 << 20, 1}));
  EXPECT_EQ(read_power("1.50E+1"), 15);
  for (const char* text : {"2^63", "1e19", "1.55e1", "1e-3", "2^", "e6", "2*3", "-2^2", "2^2^2"}) {
    EXPECT_EQ(read_power(text), std::nullopt) << text;
  }
  for (const char* text : {"196608", "192K", "192kb", "192 KiB"}) {
    EXPECT_EQ(parse_bytes("size", text), 196608) << text;
  }
  for (const char* text : {"K", "0K", "1.5K", "192Kx", "2M", "99999999999999999G"}) {
    EXPECT_TRUE(refuses([&] { parse_bytes("size", text, 1 << 20); }, text));
  }
}

TEST(Shapes, AreRefusedWithTheCause) {
  for (const Row& row : {Row{"", "empty"},
                         {"8,-1", "negative"},
                         {"8,,2", "missing"},
                         {"1.5", "whole number"},
                         {"1,000", "thousands"},
                         {"99999999999999999999", "overflows"},
                         {"4294967296,4294967296", "overflows"},
                         {"mn", "single letter"},
                         {"n", "needs numbers"}}) {
    EXPECT_TRUE(refuses([&] { parse_shape(row.first); }, row.second));
  }
  EXPECT_EQ(parse_dim_range("8..100:8"), (DimRange{8, 96, 8}));
  EXPECT_TRUE(refuses([] { parse_dim_range("9..8"); }, "before it starts"));
  EXPECT_TRUE(refuses([] { parse_dim_range("1..8:0"); }, "at least 1"));
}

constexpr std::string_view kFile = R"(soc = "910b" # 芯片
dtype = "half"
include = ["头`文件"]
silence = ["gm-padding-access"]
[shape]
x = "m,n"
w = [2, 3]
[dim]
n = "8..64:8"
[attr]
mode = ["sum", "mean"]
axes = [0, -1]
[fill]
x = 1
)";

TEST(Settings, ReadTheSameWithCrlfOrAByteOrderMark) {
  std::string crlf;
  for (const char c : kFile) crlf += c == '\n' ? "\r\n" : std::string(1, c);
  const std::string mark = "\xEF\xBB\xBF";
  for (const std::string& text :
       {std::string(kFile), crlf, mark + std::string(kFile), mark + crlf}) {
    const Settings settings = parse_settings("op", text, {});
    EXPECT_EQ(settings.soc, "910b");
    EXPECT_EQ(settings.dtypes.at(0).value, DType::Float16);
    EXPECT_EQ(settings.project.include_dirs.at(0), "op/头`文件");
    EXPECT_TRUE(settings.silenced.has(Kind::GmPaddingAccess));
    EXPECT_EQ(to_text(settings.declared_shapes.at(0).value), "m,n");
    EXPECT_EQ(to_text(settings.declared_shapes.at(1).value), "2,3");
    EXPECT_EQ(settings.dims.at('n'), (std::vector{DimRange{8, 64, 8}}));
    EXPECT_EQ(settings.attributes.at("mode").size(), 2);
    EXPECT_EQ(settings.attributes.at("axes").at(0), "[0,-1]");
  }
}

TEST(Settings, FlagsReplaceTheFilesValues) {
  const Settings settings = parse_settings(
      "op", kFile, {{"--dtype", {"fp32"}}, {"--attr", {"mode=max"}}, {"--range", {"x=-1..1"}}});
  ASSERT_EQ(settings.dtypes.size(), 1);
  EXPECT_EQ(settings.dtypes[0].value, DType::Float32);
  EXPECT_EQ(settings.attributes.at("mode"), std::vector<std::string>{"max"});
  EXPECT_TRUE(settings.attributes.contains("axes"));
  EXPECT_TRUE(settings.fills.empty());
  EXPECT_EQ(parse_settings("op", "attr.end = 9223372036854775807", {}).attributes.at("end").at(0),
            "9223372036854775807");
}

TEST(Settings, AreRefusedAtTheirLine) {
  for (const Row& row :
       {Row{"\nshpae = 8", "op/tilewright.toml:2: unknown setting 'shpae'; did you mean 'shape'?"},
        {"\n\ncores = 0", ":3: --cores takes a whole number from 1"},
        {"cores = [1, 2]", "one value"},
        {"soc = 昇腾", "A string needs plain quotes"},
        {"shape ＝ 8", "full-width"},
        {"\n\nsoc = 「a」", "3 | soc"},
        {"[", "is not valid TOML"},
        {"shape = " + std::string(5000, '['), "nested too deeply"},
        {"attr.k = [1, 99999999999999999999]", "tilewright.toml"},
        {"attr.k = 1e400", "tilewright.toml"},
        {"lang = 'zh'", "unknown setting 'lang'"},
        {"silence = [\"pipe-rase\"]", "did you mean 'pipe-race'"},
        {"[range]\nx = \"2..1\"", "the lower one first"},
        {"\xFF\xFEs", "UTF-16"}}) {
    EXPECT_TRUE(refuses([&] { parse_settings("op", row.first, {}); }, row.second));
  }
}

TEST(Settings, SilenceAKindOrOneOfItsRules) {
  const Silenced silenced =
      parse_settings("op", kFile, {{"--silence", {"used-after-free, crash"}}}).silenced;
  EXPECT_TRUE(silenced.has(Kind::GmPaddingAccess));
  EXPECT_TRUE(silenced.has(Kind::Crash));
  EXPECT_TRUE(silenced.has(Rule::UsedAfterFree));
  EXPECT_FALSE(silenced.has(Kind::QueueMisuse));
}

TEST(Options, HaveHelpInBothLanguagesAndOneMeaningInACommand) {
  const auto beyond_ascii = [](char c) { return static_cast<unsigned char>(c) >= 0x80; };
  for (const Option& option : all_options()) {
    EXPECT_FALSE(option.help.english.empty()) << option.flag;
    EXPECT_TRUE(std::ranges::any_of(option.help.chinese, beyond_ascii)) << option.flag;
    for (const std::string_view command : split(option.commands, ' ')) {
      EXPECT_EQ(find_option(command, option.flag), &option) << command << " " << option.flag;
    }
  }
}

TEST(Files, AreReplacedOnlyByACommit) {
  namespace fs = std::filesystem;
  std::string folder = testing::TempDir() + "tilewright-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  const std::string path = folder + "/y";
  write_file(path, "old");
  chmod(path.c_str(), 0600);
  fs::create_symlink(path, folder + "/link");
  { const PendingFile dropped(path, {"new"}); }
  EXPECT_EQ(read_text(path), "old");
  write_file(folder + "/link", "new");
  EXPECT_EQ(read_text(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms(0600));
  EXPECT_TRUE(refuses([&] { write_file(folder + "/no/y", ""); }, "No such file"));
  EXPECT_TRUE(refuses([&] { read_text(folder); }, "Is a directory"));
  EXPECT_EQ(fs::remove_all(folder), 3);
}

}  // namespace
}  // namespace tilewright
