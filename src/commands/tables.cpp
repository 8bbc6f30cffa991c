// tilewright socs and tilewright rules, which list a table each.
#include <nlohmann/json.hpp>

#include "commands/command.h"
#include "report/plan_report.h"
#include "report/rules_report.h"

namespace tilewright::commands {
namespace {

struct SocList : Result {
  [[nodiscard]] Json json(Language /*language*/) const override { return socs_json(all_socs()); }
  [[nodiscard]] std::string text(Language language, Colour /*colour*/) const override {
    return socs_text(all_socs(), language);
  }
};

struct RuleList : Result {
  [[nodiscard]] Json json(Language language) const override { return rules_json(language); }
  [[nodiscard]] std::string text(Language language, Colour /*colour*/) const override {
    return rules_text(language);
  }
};

}  // namespace

std::unique_ptr<Result> socs(const Request& /*request*/) { return std::make_unique<SocList>(); }

std::unique_ptr<Result> rules(const Request& /*request*/) { return std::make_unique<RuleList>(); }

}  // namespace tilewright::commands
