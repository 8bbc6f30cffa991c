// Finding a program's sources, macros and chip, and the shapes of a judge's template.
#include <gtest/gtest.h>

#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "programs/layout.h"
#include "programs/run_kernel_shapes.h"
#include "programs/scratch.h"
#include "programs/scripts.h"

namespace tilewright::programs {
namespace {

constexpr const char* kWhole = "__global__ void k() {}\nint main() { k<<<1>>>(); }\n";
constexpr const char* kKernelOnly = "__global__ void k() {}\n";
constexpr const char* kMainOnly = "__global__ void k();\nint main() {}\n";

class ProgramFolder : public ::testing::Test {
 protected:
  void add(const std::string& name, const std::string& text) const {
    const std::string path = folder_.path() + '/' + name;
    std::filesystem::create_directories(folder_of(path));
    write_file(path, text);
  }

  std::optional<ProgramLayout> find(const std::string& below = "",
                                    const std::vector<std::string>& defines = {},
                                    const std::string& soc = "") const {
    return find_host_program(folder_.path() + below, {.defines = defines}, soc);
  }

  std::string sources(const std::string& below = "") const {
    const ProgramLayout layout = find(below).value();
    std::vector<std::string> names;
    for (const std::string& path : layout.project.sources) names.emplace_back(file_name_of(path));
    return join(names, " ");
  }

  std::string macros(const std::vector<std::string>& defines = {},
                     const std::string& soc = "") const {
    return join(find("", defines, soc).value().project.defines, " ");
  }

  ScratchFolder folder_;
};

TEST_F(ProgramFolder, WithNoBuildFilesTheSiblingsOfMainBelongToIt) {
  add("main.cpp", kMainOnly);
  add("kernel.cpp", std::string("#include \"part.cpp\"\n") + kKernelOnly);
  add("part.cpp", "int part;");
  EXPECT_EQ(sources(), "main.cpp kernel.cpp");
  EXPECT_EQ(sources("/kernel.cpp"), "main.cpp kernel.cpp");
}

TEST_F(ProgramFolder, ALibraryOfKernelsFindsItsOnlyCaller) {
  add("CMakeLists.txt", "add_library(kernels SHARED kernel.cpp)\n");
  add("kernel.cpp", kKernelOnly);
  add("test/first.cpp", kMainOnly);
  EXPECT_EQ(sources(), "first.cpp kernel.cpp");
  add("test/second.cpp", kMainOnly);
  EXPECT_FALSE(find());
}

TEST_F(ProgramFolder, OfSeveralProgramsOneMustBeNamed) {
  add("a.asc", kWhole);
  add("b.asc", kWhole);
  add("old.asc", kKernelOnly);
  EXPECT_THROW(find(), BadInput);
  EXPECT_EQ(sources("/b.asc"), "b.asc");
}

TEST_F(ProgramFolder, AProgramWithNoKernelIsNone) {
  add("main.cpp", "int main() {}");
  EXPECT_FALSE(find());
}

TEST_F(ProgramFolder, TheBuildFilesGiveSourcesMacrosAndChip) {
  add("src/main.cpp", kMainOnly);
  add("src/k.asc", kKernelOnly);
  add("src/unused.asc", kKernelOnly);
  add("cmake/lib.cmake", "file(GLOB K src/k.*)\nadd_library(lib ${K})");
  add("CMakeLists.txt",
      "\xEF\xBB\xBF# add_definitions(-DCOMMENTED)\r\n"
      "set(CMAKE_ASC_ARCHITECTURES \"dav-2002\" CACHE STRING \"chip (a or b)\")\r\n"
      "SET(CASE 1 CACHE STRING \"\")\noption(FAST \"Fast\" OFF)\ninclude(cmake/lib.cmake)\n"
      "add_executable(demo\n  src/main.cpp  # The host.\n)\n"
      "if(NOT CASE MATCHES \"^[1-2]$\")\n message(FATAL_ERROR \"1 or 2\")\n"
      "elseif((CASE EQUAL 2) AND NOT FAST)\n add_definitions(-DSLOW)\nendif()\n"
      "if(FAST)\n add_compile_definitions(FAST)\nendif()\n"
      "target_compile_definitions(demo PRIVATE SCENE=${CASE}\n"
      "  $<$<STREQUAL:${CMAKE_ASC_ARCHITECTURES},dav-2201>:A2>)\n"
      "target_compile_options(demo PRIVATE\n"
      "  $<$<COMPILE_LANGUAGE:ASC>:-dc --npu-arch=${CMAKE_ASC_ARCHITECTURES}>)\n");
  EXPECT_EQ(sources(), "main.cpp k.asc");
  EXPECT_EQ(find()->soc, "Ascend310P3");
  EXPECT_EQ(macros(), "SCENE=1");
  EXPECT_EQ(macros({"CASE=2", "FAST=OFF", "OWN"}), "SLOW SCENE=2 CASE=2 OWN");
  EXPECT_EQ(macros({"FAST=ON"}, "910b"), "FAST SCENE=1 A2");
  EXPECT_THROW(macros({"CASE=3"}), BadInput);
}

TEST_F(ProgramFolder, AValueThatTheBuildLacksComesFromTheReadmeOrIsAskedFor) {
  add("a.asc", kWhole);
  add("CMakeLists.txt", "add_executable(demo a.asc)\nadd_definitions(-DN=${N})");
  EXPECT_THROW(find(), BadInput);
  EXPECT_EQ(macros({"N=4"}), "N=4");
  add("README.md", "```\nN=2  # The scene\ncmake -DN=$N ..\n```");
  EXPECT_EQ(macros(), "N=2");
}

TEST_F(ProgramFolder, TheChipOfRunShGoesBeforeADefaultOfCmake) {
  add("a.asc", kWhole);
  add("CMakeLists.txt", "set(SOC_VERSION Ascend310P3 CACHE STRING \"\")");
  add("run.sh", "SOC_VERSION=\"$2\"\nSOC_VERSION=\"Ascend910B2\"\n");
  EXPECT_EQ(find()->soc, "Ascend910B2");
  EXPECT_EQ(find("", {}, "310b")->soc, "Ascend310B1");
}

TEST(Instructions, GiveTheWordsOfAPlainCommand) {
  const Instructions instructions{.values = {{"A", "1"}, {"B", "2"}}};
  const auto words = instructions.words_of(" -a=$A \"${B} c\"; then", {{"A", "3"}});
  EXPECT_EQ(words, (std::vector<std::string>{"-a=3", "2 c"}));
  EXPECT_EQ(instructions.words_of(" x 2>&1 # $C", {}), std::vector<std::string>{"x"});
  EXPECT_FALSE(instructions.words_of(" $C", {}));
}

TEST(Verifier, IsJudgedByWhatItPrints) {
  EXPECT_FALSE(tells_of_failure("error ratio: 0.0000, tolerance: 0.0001\ntest pass!\n"));
  EXPECT_FALSE(tells_of_failure("failed elements: 0\ntest pass\n"));
  EXPECT_FALSE(tells_of_failure(""));
  EXPECT_TRUE(tells_of_failure("[ERROR] result error\n"));
  EXPECT_TRUE(tells_of_failure("PASSED: y\nFAILED: z\n"));
  EXPECT_TRUE(tells_of_failure("The comparison failed.\n"));
}

std::string patterns(const std::vector<Shape>& inputs, const std::vector<Shape>& outputs) {
  return join(shape_patterns(inputs, outputs), " ");
}

TEST(ShapePatterns, FollowTheLengthsThatTensorsShare) {
  EXPECT_EQ(patterns({{32}}, {{32}}), "n n");
  EXPECT_EQ(patterns({{8, 64}, {64}}, {{8, 64}, {8, 1}}), "m,n n m,n m,1");
  EXPECT_EQ(patterns({{1, 64}, {64}}, {{1, 64}}), "m,n n m,n");
  EXPECT_EQ(patterns({{8, 64}}, {{8, 32}}), "m,2*n m,n");
  EXPECT_EQ(patterns({{8, 60}}, {{480}}), "m,n m*n");
  EXPECT_EQ(patterns({{8, 64}}, {{}}), "m,n []");
  // Nothing explains 7, so what it may depend on stays as it is.
  EXPECT_EQ(patterns({{8, 64}}, {{8, 7}}), "m,64 m,7");
}

}  // namespace
}  // namespace tilewright::programs
