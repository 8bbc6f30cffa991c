// Findings as text, JSON, SARIF and JUnit.
#include "report/findings.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/rule_table.h"
#include "base/rules.h"
#include "report/ci.h"
#include "report/escape.h"
#include "report/json.h"
#include "report/rules_report.h"

namespace tilewright {
namespace {

constexpr const char* kThisFile = TILEWRIGHT_SOURCE_DIR "/tests/report/findings_test.cpp";

Finding used_after_free(Severity severity, const std::string& call) {
  return make_finding(Rule::UsedAfterFree, severity, {call, 1, "queue"});
}

CheckReport sample() {
  Finding error = used_after_free(Severity::Error, "Add");
  error.file = kThisFile;
  error.line = 1;
  error.core = 1;
  error.related = {{{kThisFile, 2}, Phrase{}}};
  error.soc = "Ascend910B1";
  error.dtype = DType::Float16;
  error.shapes = {{"x", {8, 97}}};
  error.tiling_key = 2;
  error.reproduce = "tilewright run Scale";
  error.details = {tr("smallest failing case: shape 97", "最小失败用例：形状 97")};
  return {"Scale",
          TILEWRIGHT_SOURCE_DIR "/tests/",
          40,
          3,
          {verbatim("tiling key 3")},
          {error, used_after_free(Severity::Warning, "<a & \xff>")}};
}

TEST(Findings, ReadLikeACompilers) {
  const CheckReport report = sample();
  const Finding& finding = report.findings[0];
  const Prose expected =
      verbatim(
          "report/findings_test.cpp:1: error: queue-misuse [used-after-free]\n"
          "    1 | // Findings as text, JSON, SARIF and JUnit.\n") +
      tr("  {}\n  see: report/findings_test.cpp:2: {}\n  smallest failing case: shape 97\n"
         "  hint: {}\n  reproduce: tilewright run Scale\n",
         "  {}\n  参见：report/findings_test.cpp:2：{}\n  最小失败用例：形状 97\n"
         "  提示：{}\n  复现：tilewright run Scale\n",
         message_of(finding), text_of(Phrase{}), hint_of(finding));
  for (const Language language : {Language::English, Language::Chinese}) {
    EXPECT_EQ(finding_text(finding, report.dir, Colour::Off, language), expected.in(language));
  }
  EXPECT_TRUE(check_text(report).ends_with(
      "not reached:\n  tiling key 3\n\n"
      "Scale: 1 error, 1 warning in 40 cases (3 refused by its tiling)\n"));
  EXPECT_TRUE(
      check_text(report, Colour::Off, Language::Chinese)
          .ends_with("未覆盖：\n  tiling key 3\n\n"
                     "Scale：1 个错误、1 个警告，共 40 个用例（其中 3 个被 Tiling 函数拒绝）\n"));
  EXPECT_NE(check_text(report, Colour::On).find("\x1b[1;31merror:"), std::string::npos);
}

TEST(Findings, OneFaultOnSeveralLinesIsShownOnce) {
  std::vector<Finding> findings(3, sample().findings[0]);
  findings[1].reproduce += " --shape 5";
  findings[2].line = 7;
  findings[2].arguments[0] = "Mul";
  const std::vector<ShownFinding> shown = merge_alike(findings, sample().dir);
  ASSERT_EQ(shown.size(), 2);
  EXPECT_EQ(shown[0].finding.details,
            (std::vector{tr("also at report/findings_test.cpp:7: {}",
                            "另见 report/findings_test.cpp:7：{}", message_of(findings[2])),
                         findings[0].details[0]}));
  EXPECT_EQ(shown[1].index, 1);
}

TEST(Findings, WithDifferentHintsStayApart) {
  std::vector<Finding> findings(4, sample().findings[0]);
  findings[1].own_hint = findings[2].own_hint = Phrase{{}, {8}};
  findings[3].own_hint = Phrase{{}, {9}};
  EXPECT_EQ(merge_alike(findings, "").size(), 3);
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
  Json expected = Json::parse(R"json({
    "kind": "queue-misuse", "rule": "used-after-free", "severity": "error", "message": "",
    "soc": "Ascend910B1", "dtype": "float16", "shapes": {"x": [8, 97]}, "core": 1, "tiling_key": 2,
    "file": "report/findings_test.cpp", "line": 1, "reproduce": "tilewright run Scale",
    "hint": "", "details": ["smallest failing case: shape 97"],
    "related": [{"file": "report/findings_test.cpp", "line": 2, "message": ""}]})json");
  const Translator say;
  expected["message"] = say(message_of(sample().findings[0]));
  expected["hint"] = say(hint_of(sample().findings[0]));
  expected["related"][0]["message"] = say(text_of(Phrase{}));
  EXPECT_EQ(json["findings"][0], expected);
  EXPECT_NE(json["findings"][1]["message"].get<std::string>().find("<a & \xef\xbf\xbd>"),
            std::string::npos);
  EXPECT_TRUE(json["findings"][1]["core"].is_null());
}

TEST(Json, OfAFailureHasItsReasonAndItsLine) {
  const Prose message = tr("no", "否");
  EXPECT_EQ(
      failure_json({Reason::CompileError, message, {"/op/k.cpp", 7}}, "/op", Language::Chinese),
      Json::parse(R"({"error": "否", "reason": "compile-error", "file": "k.cpp", "line": 7})"));
  EXPECT_EQ(failure_json({Reason::BadInput, message}, ""),
            Json::parse(R"({"error": "no", "reason": "bad-input"})"));
}

TEST(Rules, AreAllListedWithPlainParameters) {
  const Json rules = rules_json(Language::Chinese)["rules"];
  ASSERT_EQ(rules.size(), all_rules().size());
  const std::string text = rules_text();
  for (const RuleRow& row : all_rules()) {
    EXPECT_NE(text.find(fmt::format("\n  {}\n", row.id)), std::string::npos) << row.id;
  }
  EXPECT_EQ(text.find(":element}"), std::string::npos);
}

TEST(Sarif, ResultsPointAtTheirRulesAndLines) {
  CheckReport report = sample();
  report.findings[0].file = "/else where/k#.cpp";
  const Json run = Json::parse(check_sarif({&report, 1}))["runs"][0];
  ASSERT_EQ(run["results"].size(), 2);
  for (const Json& result : run["results"]) {
    EXPECT_EQ(run["tool"]["driver"]["rules"][result["ruleIndex"].get<int>()]["id"],
              result["ruleId"]);
  }
  EXPECT_EQ(run["results"][0]["locations"][0]["physicalLocation"],
            Json::parse(R"({"artifactLocation": {"uri": "file:///else%20where/k%23.cpp"},
                            "region": {"startLine": 1}})"));
  EXPECT_EQ(run["results"][0]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
  EXPECT_EQ(run["results"][1]["level"], "warning");
}

TEST(Sarif, AFingerprintOutlivesTheCaseAndTellsFindingsApart) {
  CheckReport report = sample();
  report.findings[1] = report.findings[0];
  const auto run = [&] {
    return Json::parse(check_sarif({&report, 1}, Language::English, "a/1"))["runs"][0];
  };
  const Json first = run();
  report.findings[0].reproduce = "tilewright run . --shape 7";
  EXPECT_EQ(first["results"][0]["partialFingerprints"], run()["results"][0]["partialFingerprints"]);
  EXPECT_NE(first["results"][0]["partialFingerprints"], first["results"][1]["partialFingerprints"]);
  EXPECT_EQ(first["automationDetails"]["id"], "a/1/");
  EXPECT_TRUE(first["tool"]["driver"].contains("version"));
  for (const Json& rule : first["tool"]["driver"]["rules"]) {
    EXPECT_TRUE(rule.contains("fullDescription") && rule.contains("help")) << rule;
  }
}

TEST(Junit, FailsOnErrorsAndNeverPassesWhatDidNotRun) {
  const std::pair<CheckReport, std::string> cases[] = {
      {sample(), R"(tests="4" failures="2" errors="0" skipped="1")"},
      {sample(), "&lt;a &amp; \\xff&gt;"},
      {{"Clean", "", 9, 0}, R"(tests="1" failures="0" errors="0" skipped="0")"},
      {{"Refusing", "", 9, 9}, R"(tests="1" failures="0" errors="0" skipped="1")"}};
  for (const auto& [report, part] : cases) {
    EXPECT_NE(check_junit({&report, 1}).find(part), std::string::npos) << check_junit({&report, 1});
  }
}

}  // namespace
}  // namespace tilewright
