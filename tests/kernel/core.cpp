// Runs a test's kernel code on one core, with the checks on.
#include "kernel/core.h"

#include "sanitize/test_bed.h"

namespace tilewright::testing {

Values table(size_t count, const std::function<double(int)>& value) {
  Values values;
  for (size_t i = 0; i < count; ++i) values.push_back(value(static_cast<int>(i)));
  return values;
}

Values ramp(size_t count, double first) {
  return table(count, [&](int i) { return first + i; });
}

void expect_near(const Values& actual, const Values& expected, double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    ASSERT_NEAR(actual[i], expected[i], tolerance) << "at " << i;
  }
}

Outcome outcome_of(const Body& body, const char* soc, int cores) {
  const Tensor zeros{DType::Float32, {1024}, std::vector<std::byte>(4096)};
  sanitize::TestBed bed;
  bed.platform.soc = soc;
  bed.block_dim = cores;
  bed.inputs = bed.outputs = {zeros};
  for (size_t i = 0; i < 1024; ++i) {
    store_element(DType::Float32, static_cast<double>(i), &bed.inputs[0].data[i * 4]);
  }
  return bed.run([&](uint8_t* const* arguments) {
    Core core(arguments);
    body(core);
  });
}

Names findings_of(const Body& body, const char* soc, int cores) {
  Names names;
  for (const Finding& finding : outcome_of(body, soc, cores).findings) {
    if (finding.severity == Severity::Note) continue;
    names.push_back(std::string(name_of(finding.severity)) + ": " +
                    std::string(name_of(finding.kind)));
  }
  return names;
}

void run(const Body& body, const char* soc, int cores) {
  const Outcome outcome = outcome_of(body, soc, cores);
  EXPECT_EQ(outcome.status, Status::Ran) << outcome.reason.in(Language::English);
  for (const Finding& finding : outcome.findings) {
    ADD_FAILURE_AT(finding.file.c_str(), finding.line) << message_of(finding).in(Language::English);
  }
}

}  // namespace tilewright::testing
