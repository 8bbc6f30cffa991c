// The table of rules is complete and consistent, and findings are worded from it.
#include "base/rules.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <regex>
#include <set>

#include "base/rule_table.h"
#include "base/text.h"
#include "refusal.h"

namespace tilewright {
namespace {

std::set<std::string> fields_of(std::string_view view) {
  static const std::regex kField(R"(\{([a-z_0-9]+)(:[^}]*)?\})");
  const std::string text(view);
  std::set<std::string> names;
  for (std::sregex_iterator at(text.begin(), text.end(), kField), end; at != end; ++at) {
    names.insert((*at)[1]);
  }
  return names;
}

/// Both languages show the same arguments, and English words do not stand in for Chinese ones.
void expect_both_languages(const Wording& text, std::string_view parameters) {
  SCOPED_TRACE(text.english);
  static const std::regex kTwoWords(R"((^| )[a-z]+ [a-z]+( |$))");
  static const std::regex kVendorTerms("tiling key|block dim");
  static const std::regex kEnglishNoun(R"(\{\w+:[a-z])");
  const auto has_words = [&](std::string_view view) {
    return std::regex_search(std::regex_replace(std::string(view), kVendorTerms, "X"), kTwoWords);
  };
  const auto is_wide = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
  EXPECT_EQ(text.english.empty(), text.chinese.empty());
  EXPECT_TRUE(!has_words(text.english) || std::ranges::any_of(text.chinese, is_wide));
  EXPECT_FALSE(has_words(text.chinese)) << text.chinese;
  EXPECT_FALSE(std::regex_search(std::string(text.chinese), kEnglishNoun)) << text.chinese;
  EXPECT_EQ(fields_of(text.english), fields_of(text.chinese));
  for (const std::string& name : fields_of(text.english)) {
    EXPECT_EQ(std::ranges::count(split(parameters, ' '), name), 1) << name;
  }
}

TEST(RuleTable, EveryTextHasBothLanguagesAndOnlyItsOwnParameters) {
  for (const KindRow& row : all_kinds()) expect_both_languages(row.meaning, "");
  for (const PhraseRow& row : all_phrases()) expect_both_languages(row.text, row.parameters);
  for (const RuleRow& row : all_rules()) {
    EXPECT_FALSE(row.message.english.empty()) << row.id;
    expect_both_languages(row.message, row.parameters);
    expect_both_languages(row.hint, row.parameters);
  }
}

TEST(RuleTable, NoTwoKindsOrRulesShareAnId) {
  const std::regex form("[a-z0-9]+(-[a-z0-9]+)*");
  std::set<std::string_view> ids;
  for (const KindRow& row : all_kinds()) EXPECT_TRUE(ids.insert(row.id).second) << row.id;
  for (const RuleRow& row : all_rules()) {
    EXPECT_TRUE(ids.insert(row.id).second) << row.id;
    EXPECT_TRUE(std::regex_match(std::string(row.id), form)) << row.id;
  }
}

TEST(RuleTable, ArgumentsAreTextAndNeverFields) {
  const Finding one = finding<Rule::UsedAfterFree>(
      Severity::Warning, "{core}", 3, FindingArgument::List{"a", Location{"/x/k.h", 7}});
  EXPECT_EQ(one.kind, Kind::QueueMisuse);
  EXPECT_EQ(message_of(one).in(Language::English),
            "{core} on core 3 uses a buffer of a, k.h:7 after FreeTensor");
  EXPECT_NE(message_of(one).in(Language::Chinese).find("a、k.h:7"), std::string::npos);
}

TEST(Silenced, TakesAKindOrARule) {
  Silenced by_rule;
  by_rule.add("used-after-free");
  EXPECT_TRUE(by_rule.has(Rule::UsedAfterFree));
  EXPECT_FALSE(by_rule.has(Kind::QueueMisuse));

  Silenced by_kind;
  by_kind.add("queue-misuse");
  for (const RuleRow& row : all_rules()) {
    EXPECT_EQ(by_kind.has(row.rule), row.kind == Kind::QueueMisuse) << row.id;
  }
  EXPECT_TRUE(refuses([&] { by_kind.add("used-after-fre"); }, "did you mean 'used-after-free'"));
}

}  // namespace
}  // namespace tilewright
