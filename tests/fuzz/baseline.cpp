// Any file either is refused as a baseline, or sets findings aside and loses none.
#include "commands/baseline.h"

#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  const commands::Baseline baseline(file_holding(input, "baseline.json"));
  CheckResult result{{"Add", "/op"}};
  for (const int line : {7, 9}) {
    result.report.findings.push_back({.file = "/op/op_kernel/add.cpp", .line = line});
    result.smallest.emplace_back();
  }
  baseline.set_aside(result, "add");
  require(result.report.findings.size() + result.report.known.size() == 2);
  require(result.report.findings.size() == result.smallest.size());
}

}  // namespace tilewright
