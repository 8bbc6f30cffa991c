// Formulas: their faults, and the calls that they become.
#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "generate/layout.h"
#include "generate/names.h"
#include "generate/schedule.h"
#include "generate/sensitivity.h"
#include "refusal.h"

namespace tilewright::generate {
namespace {

using Row = std::pair<std::string, std::string>;

Schedule schedule_of(const std::string& text, const TargetOptions& options = {}) {
  const Formula formula = parse_formula("y = " + text, {});
  return make_schedule(formula, target_for(options, formula));
}

std::string code_of(const Body& body) {
  std::vector<std::string> calls;
  for (const Statement& statement : body.statements) calls.emplace_back(trim(statement.code));
  return join(calls, " ");
}

TEST(Formulas, KeepTheirOrderOfEvaluation) {
  for (const Row& row : {Row{"((a))+(b*c)", "a + b * c"},
                         {"a-(b-c)", "a - (b - c)"},
                         {"(a-b)-c", "a - b - c"},
                         {"--a/(b*.5)", "-(-a) / (b * 0.5)"},
                         {"rsqrt(ln(a))", "1 / sqrt(log(a))"},
                         {"-a ** 2 * b ** -3", "-square(a) * (1 / (square(b) * b))"},
                         {"a ** b ** 0.5", "pow(a, sqrt(b))"},
                         {"a + 1 <= b", "where(a + 1 <= b, 1, 0)"},
                         {"where(a, b, 2)", "where(a != 0, b, 2)"},
                         {"max(max) / sum(mean(sum))", "max(max) / mean(sum)"}}) {
    const Formula formula = parse_formula("y=" + row.first, {});
    EXPECT_EQ(to_text(formula, formula.root), row.second);
  }
}

TEST(Formulas, HaveACaretUnderTheFault) {
  for (const Row& row :
       {Row{"y = a + * b", "expected a name, a number or '('\n  y = a + * b\n          ^"},
        {"y = (a + b", "never closed\n  y = (a + b\n      ^"},
        {"y = sqr(a)", "did you mean 'sqrt'?\n  y = sqr(a)\n      ^"},
        {"y = a b", "expected + - * or /\n  y = a b\n        ^"},
        {"a + b", "starts with the output's name"},
        {"y = y + a", "cannot be an input"},
        {"y = a + A", "differ only in case"},
        {"y = a ^ 2", "x ** p or pow(x, p)"},
        {"y = a < b < c", "do not chain"},
        {"y = max(a, b)", "write maximum(a, b)\n  y = max(a, b)\n           ^"},
        {"y = where(a, b)", "where takes 3 arguments"},
        {"y = a * sum(2)", "needs a tensor to reduce"},
        {"y = maen(a)", "did you mean 'mean'?"},
        {"y = 2", "at least one input"},
        {"y = a * (1 / 0)", "not a finite float32"},
        {"y = a + lambda", "reserved in the Python reference"},
        {"y = a+b+c+d+e+f+g+h+i", "more than 8 input"},
        {"y = " + std::string(4000, '('), "nested more than 32"},
        {"y = " + std::string(4000, '-'), "nested more than 32"}}) {
    EXPECT_TRUE(refuses([&] { parse_formula(row.first, {}); }, row.second));
  }
}

TEST(Schedules, ReuseTilesBeforeTheyTakeATemporary) {
  for (const Row& row :
       {Row{"x + 3 * a / b", "Muls(a, a, 3.0F, count); Div(a, a, b, count); Add(y, x, a, count);"},
        {"exp(x) * exp(x)", "Exp(x, x, count); Mul(y, x, x, count);"},
        {"1 / x", "Duplicate(y, 1.0F, count); Div(y, y, x, count);"},
        {"tanh(x * x / 4)",
         "Mul(x, x, x, count); Muls(x, x, 0.25F, count); Tanh(y, x, scratch, count);"}}) {
    const Schedule schedule = schedule_of(row.first);
    EXPECT_EQ(code_of(schedule.floats.one_pass), row.second);
    EXPECT_EQ(schedule.temporaries, 0);
  }
  EXPECT_EQ(schedule_of("(x+1) * (x+2) * (x+3) * (x+4) * x").temporaries, 1);
}

TEST(Schedules, ReadALongRowOnceForEachDepthOfReduction) {
  const auto passes = [](const std::string& text) {
    return std::ranges::count_if(schedule_of(text).floats.in_passes.statements,
                                 [](const Statement& one) { return one.code.starts_with("for"); });
  };
  EXPECT_EQ(passes("max(x) - min(x)"), 1);
  EXPECT_EQ(passes("x / sum(x)"), 2);
  EXPECT_EQ(passes("exp(x - max(x)) / sum(exp(x - max(x)))"), 3);
}

TEST(Schedules, TestForEqualityWhereTheChipsInequalityMissesNan) {
  EXPECT_EQ(code_of(schedule_of("where(a != b, a, b)").floats.one_pass),
            "Compare(mask, a, b, CMPMODE::EQ, WholeRepeats(count)); "
            "Select(y, mask, b, a, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);");
}

TEST(Schedules, UseInt32OnlyWhereItIsExact) {
  const TargetOptions options{.dtypes = {"int32"}};
  EXPECT_EQ(code_of(schedule_of("maximum(3 * a, b)", options).integers.one_pass),
            "Muls(a, a, 3, count); Max(y, a, b, count);");
  for (const char* text : {"a / b", "0.5 * a", "mean(a)", "a * 3e9", "where(0.5 < 0.7, a, b)"}) {
    EXPECT_TRUE(schedule_of(text, options).integers.empty()) << text;
  }
}

TEST(References, TakeCareOnlyWhereALastBitCanGrow) {
  const std::tuple<std::string, bool, bool> rows[] = {
      {"exp(x - max(x)) / sum(exp(x - max(x)))", false, false},
      {"x / sqrt(mean(x * x) + 1e-6)", false, false},
      {"sum(x)", false, false},
      {"x / sum(x)", false, true},
      {"x - mean(abs(x))", false, true},
      {"floor(exp(x))", true, false},
      {"where(exp(x) > 2, 1, 0)", true, false},
      {"where(x > 2, exp(x), 0)", false, false}};
  for (const auto& [text, to_functions, to_sums] : rows) {
    const Sensitivity found = sensitivity_of(parse_formula("y = " + text, {}), false);
    EXPECT_EQ(found.to_functions, to_functions) << text;
    EXPECT_EQ(found.to_sums, to_sums) << text;
  }
  EXPECT_TRUE(sensitivity_of(parse_formula("y = mean(x)", {}), true).to_sums);
}

TEST(Layout, MovesALongLinesCommentAboveItAndNeverBreaksAString) {
  const std::string name(70, 'k');
  EXPECT_EQ(fold_cpp("  int " + name + " = 2;  // In each queue, so that copies overlap.\n"),
            "  // In each queue, so that copies overlap.\n  int " + name + " = 2;\n");
  const std::string refusal = "Refuse(\"" + name + " must have the shape, of " + name + "\");\n";
  EXPECT_EQ(fold_cpp(refusal), refusal);
}

TEST(Targets, RefuseWhatCannotBeWritten) {
  const std::tuple<std::string, TargetOptions, std::string> rows[] = {
      {"a", {.dtypes = {"float16,int64"}}, "not int64"},
      {"a", {.socs = {"310p"}}, "not for Ascend310P3"},
      {"tanh(a)", {.socs = {"310b"}}, "no call for tanh; write it as 1 - 2 /"},
      {"a", {.axis = 0}, "--axis needs a formula with sum"},
      {"sum(a)", {.axis = 8}, "from -8 to 7"},
      {"a", {.broadcast = true}, "two inputs"}};
  for (const auto& row : rows) {
    EXPECT_TRUE(
        refuses([&] { schedule_of(std::get<0>(row), std::get<1>(row)); }, std::get<2>(row)));
  }
}

TEST(Names, OfOperatorsHaveTwoSpellings) {
  EXPECT_EQ(parse_operator_name("MSELoss").file, "mse_loss");
  EXPECT_EQ(parse_operator_name("scale_add").type, "ScaleAdd");
  EXPECT_TRUE(refuses([] { parse_operator_name("../x"); }, "starts with an ASCII letter"));
  EXPECT_TRUE(refuses([] { parse_operator_name("Xor"); }, "try 'XorCustom'"));
}

}  // namespace
}  // namespace tilewright::generate
