// Formulas: their faults, and the calls that they become.
#include "base/text.h"
#include "generate/names.h"
#include "generate/schedule.h"
#include "refusal.h"

namespace tilewright::generate {
namespace {

using Row = std::pair<std::string, std::string>;

TEST(Formulas, KeepTheirOrderOfEvaluation) {
  for (const Row& row : {Row{"((a))+(b*c)", "a + b * c"},
                         {"a-(b-c)", "a - (b - c)"},
                         {"(a-b)-c", "a - b - c"},
                         {"--a/(b*.5)", "-(-a) / (b * 0.5)"},
                         {"rsqrt(ln(a))", "1 / sqrt(log(a))"}}) {
    const Formula formula = parse_formula("y=" + row.first, {});
    EXPECT_EQ(to_text(formula, formula.root()), row.second);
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
        {"y = a ** 2", "no powers"},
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
    const Schedule schedule = make_schedule(parse_formula("y = " + row.first, {}));
    std::vector<std::string> calls;
    for (const Statement& statement : schedule.statements) calls.push_back(statement.code);
    EXPECT_EQ(join(calls, " "), row.second);
    EXPECT_EQ(schedule.temporaries, 0);
  }
  EXPECT_EQ(make_schedule(parse_formula("y = (x+1) * (x+2) * (x+3) * (x+4) * x", {})).temporaries,
            1);
}

TEST(Names, OfOperatorsHaveTwoSpellings) {
  EXPECT_EQ(parse_operator_name("MSELoss").file, "mse_loss");
  EXPECT_EQ(parse_operator_name("scale_add").type, "ScaleAdd");
  EXPECT_TRUE(refuses([] { parse_operator_name("../x"); }, "starts with an ASCII letter"));
  EXPECT_TRUE(refuses([] { parse_operator_name("Xor"); }, "try 'XorCustom'"));
}

}  // namespace
}  // namespace tilewright::generate
