// Plans in words.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <regex>

#include "plan/refusal.h"
#include "report/plan_report.h"

namespace tilewright {
namespace {

TEST(Refusals, OfThePlannerAllHaveChinese) {
  const std::regex sentence(R"re("([^"]* [^"]*)")re");
  int sentences = 0;
  for (const auto& header :
       std::filesystem::directory_iterator(TILEWRIGHT_SOURCE_DIR "/include/tilewright")) {
    std::ifstream file(header.path());
    for (std::string line; std::getline(file, line);) {
      line = line.substr(0, line.find("//"));
      std::smatch match;
      if (!std::regex_search(line, match, sentence)) continue;
      EXPECT_NE(planner_refusal(match.str(1).c_str()).in(Language::Chinese), match.str(1));
      ++sentences;
    }
  }
  EXPECT_GT(sentences, 10);
}

TEST(PlanText, InChineseLinesUpItsColumns) {
  const PlanDetails plan = make_plan({.shape = {4, 3}, .cores = 5, .tile_blocks = 2, .align = 1});
  const std::string text = plan_text(plan, Language::Chinese);
  EXPECT_NE(text.find("  核           偏移  长度  切块数  切块长度  最后一块  核内\n"
                      "  0-1（大核）     0     3       2         2         1  不可均分\n"),
            std::string::npos)
      << text;
}

}  // namespace
}  // namespace tilewright
