// Findings as text, JSON, SARIF and JUnit.
#include "report/findings.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "report/ci.h"
#include "report/escape.h"
#include "report/json.h"

namespace tilewright {
namespace {

CheckReport sample() {
  const Finding error{.kind = Kind::GmOutOfBounds,
                      .message = "core 1 writes y[96, 160)",
                      .hint = "copy less",
                      .file = TILEWRIGHT_SOURCE_DIR "/tests/report/findings_test.cpp",
                      .line = 1,
                      .core = 1,
                      .soc = "Ascend910B1",
                      .dtype = DType::Float16,
                      .shapes = {{"x", {8, 97}}},
                      .tiling_key = 2,
                      .reproduce = "tilewright run Scale",
                      .details = {"smallest failing case: shape 97"}};
  const Finding warning{
      .kind = Kind::CoreRace, .severity = Severity::Warning, .message = "<a & \xff>"};
  return {"Scale", TILEWRIGHT_SOURCE_DIR "/tests/", 40, 3, {"tiling key 3"}, {error, warning}};
}

TEST(Findings, ReadLikeACompilers) {
  const CheckReport report = sample();
  EXPECT_EQ(finding_text(report.findings[0], report.dir),
            "report/findings_test.cpp:1: error: gm-out-of-bounds\n"
            "    1 | // Findings as text, JSON, SARIF and JUnit.\n"
            "  core 1 writes y[96, 160)\n"
            "  smallest failing case: shape 97\n"
            "  hint: copy less\n"
            "  reproduce: tilewright run Scale\n");
  EXPECT_TRUE(check_text(report).ends_with(
      "not reached:\n  tiling key 3\n\n"
      "Scale: 1 error, 1 warning in 40 cases (3 refused by its tiling)\n"));
  EXPECT_NE(check_text(report, Colour::On).find("\x1b[1;31merror:"), std::string::npos);
}

TEST(Findings, OneFaultOnSeveralLinesIsShownOnce) {
  std::vector<Finding> findings(3, sample().findings[0]);
  findings[1].reproduce += " --shape 5";
  findings[2].line = 7;
  findings[2].message = "core 1 reads x";
  const std::vector<ShownFinding> shown = merge_alike(findings, sample().dir);
  ASSERT_EQ(shown.size(), 2);
  EXPECT_EQ(shown[0].finding.details,
            (std::vector<Prose>{"also at report/findings_test.cpp:7: core 1 reads x",
                                "smallest failing case: shape 97"}));
  EXPECT_EQ(shown[1].index, 1);
}

TEST(Findings, PathsOutsideTheFolderStayWhole) {
  EXPECT_EQ(relative_path("/a/op/../op/k.cpp", "/a/op"), "k.cpp");
  EXPECT_EQ(relative_path("/a/op2/k.cpp", "/a/op"), "/a/op2/k.cpp");
}

TEST(Escape, UsersTextIsHarmless) {
  EXPECT_EQ(printable("a\x1b[2J\r\n\xc2\x9b\xe2\x80\xae核\xe6"),
            "a\\x1b[2J\\x0d\\x0a\\u009b\\u202e核\\xe6");
  EXPECT_EQ(markup("<'&\">\x01"), "&lt;&#39;&amp;&quot;&gt;\\x01");
  EXPECT_EQ(pad_left("大核", 5), " 大核");
  EXPECT_EQ(shortened("核间均分", 6), "核间…");
}

TEST(Json, HasTheAgreedKeysAndIsValidUtf8) {
  const Json json = Json::parse(json_text(check_json(sample())));
  EXPECT_EQ(json.begin().key(), "schema");
  EXPECT_EQ(json["findings"][0], Json::parse(R"json({
    "kind": "gm-out-of-bounds", "severity": "error", "message": "core 1 writes y[96, 160)",
    "soc": "Ascend910B1", "dtype": "float16", "shapes": {"x": [8, 97]}, "core": 1, "tiling_key": 2,
    "file": "report/findings_test.cpp", "line": 1, "reproduce": "tilewright run Scale",
    "hint": "copy less", "details": ["smallest failing case: shape 97"]})json"));
  EXPECT_EQ(json["findings"][1]["message"], "<a & \xef\xbf\xbd>");
  EXPECT_TRUE(json["findings"][1]["core"].is_null());
}

TEST(Sarif, ResultsPointAtTheirRulesAndLines) {
  CheckReport report = sample();
  report.findings[0].file = "/else where/k#.cpp";
  const Json run = Json::parse(check_sarif(report))["runs"][0];
  ASSERT_EQ(run["results"].size(), 2);
  for (const Json& result : run["results"]) {
    EXPECT_EQ(run["tool"]["driver"]["rules"][result["ruleIndex"].get<int>()]["id"],
              result["ruleId"]);
  }
  EXPECT_EQ(run["results"][0]["locations"][0]["physicalLocation"],
            Json::parse(R"({"artifactLocation": {"uri": "file:///else%20where/k%23.cpp"},
                            "region": {"startLine": 1}})"));
  EXPECT_EQ(run["results"][1]["level"], "warning");
}

TEST(Junit, FailsOnErrorsAndNeverPassesWhatDidNotRun) {
  const std::pair<CheckReport, std::string> cases[] = {
      {sample(), R"(tests="4" failures="2" errors="0" skipped="1")"},
      {sample(), "&lt;a &amp; \\xff&gt;"},
      {{"Clean", "", 9, 0}, R"(tests="1" failures="0" errors="0" skipped="0")"},
      {{"Refusing", "", 9, 9}, R"(tests="1" failures="0" errors="0" skipped="1")"}};
  for (const auto& [report, part] : cases) {
    EXPECT_NE(check_junit(report).find(part), std::string::npos) << check_junit(report);
  }
}

}  // namespace
}  // namespace tilewright
