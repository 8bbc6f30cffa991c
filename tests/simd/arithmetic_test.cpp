// Each operation against its formula in scalar arithmetic, on seeded and extreme values.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "simd/reference.h"

namespace tilewright::simd::reference {
namespace {

using enum DType;
using abi::LaneOp;

/// The sources of one lane, its scalar, and its type.
struct Lane {
  Real a, b, c, s;
  DType type;

  /// An intermediate result as the type holds it.
  [[nodiscard]] Real keep(Real value) const {
    return is_floating(type) ? round_to(type, value) : value_of(type, bits_of(type, value));
  }
  [[nodiscard]] int64_t i() const { return static_cast<int64_t>(a); }
  [[nodiscard]] int64_t j() const { return static_cast<int64_t>(b); }
};

Real larger(Real a, Real b) {
  return std::isnan(a + 0 * std::atan(b)) ? NAN
         : a == b                         ? (std::signbit(a) ? b : a)
                                          : std::max(a, b);
}
Real smaller(Real a, Real b) { return -larger(-a, -b); }
Real gated(Real x, Real t) { return x / (1 + std::exp(-t)); }
Real gelu(Real x) {
  return gated(x, 2 * std::sqrt(2 / std::numbers::pi) * (x + 0.044715L * x * x * x));
}

/// Stands for any result, outside the range that the stated error holds in.
constexpr Real kAnything = 0x1p-9999L;
Real below(Real size, Real limit, Real value) { return std::abs(size) > limit ? kAnything : value; }

struct Formula {
  LaneOp op;
  Real (*value)(const Lane& lane);
  double error = 0;  ///< In last places of float32.
};

#define FORMULA(op, expression, ...)                                          \
  {                                                                           \
    LaneOp::op, [](const Lane& x) -> Real { return expression; }, __VA_ARGS__ \
  }

const Formula kExact[] = {
    FORMULA(Add, x.a + x.b),
    FORMULA(Sub, x.a - x.b),
    FORMULA(Mul, x.a* x.b),
    FORMULA(Div, x.a / x.b),
    FORMULA(Max, larger(x.a, x.b)),
    FORMULA(Min, smaller(x.a, x.b)),
    FORMULA(Adds, x.a + x.s),
    FORMULA(Muls, x.a* x.s),
    FORMULA(Maxs, larger(x.a, x.s)),
    FORMULA(Mins, smaller(x.a, x.s)),
    FORMULA(ClampMin, larger(x.a, x.s)),
    FORMULA(ClampMax, smaller(x.a, x.s)),
    FORMULA(Abs, std::abs(x.a)),
    FORMULA(Relu, larger(x.a, 0)),
    FORMULA(LeakyRelu, std::signbit(x.a) ? x.a* x.s : x.a),
    FORMULA(Sqrt, std::sqrt(x.a)),
    FORMULA(Rsqrt, round_to(Float32, 1 / round_to(Float32, std::sqrt(x.a)))),
    FORMULA(Reciprocal, 1 / x.a),
    FORMULA(Axpy, x.keep(x.a* x.s) + x.b),
    FORMULA(SplitAxpy, x.keep(x.a* x.s) + x.b),
    FORMULA(MulAddDst, x.keep(x.a* x.b) + x.c),
    FORMULA(FusedMulAdd, x.keep(x.a* x.c) + x.b),
    FORMULA(MulAddRelu, larger(x.keep(x.a* x.c) + x.b, 0)),
    FORMULA(AddRelu, larger(x.keep(x.a + x.b), 0)),
    FORMULA(SubRelu, larger(x.keep(x.a - x.b), 0)),
    FORMULA(ReGlu, x.a* larger(x.b, 0)),
    FORMULA(Ceil, std::ceil(x.a)),
    FORMULA(Floor, std::floor(x.a)),
    FORMULA(Round, std::rint(x.a)),
    FORMULA(Trunc, std::trunc(x.a)),
    FORMULA(Frac, x.a - std::trunc(x.a)),
    FORMULA(Sign, (x.a > 0) - (x.a < 0)),
};

const Formula kLogic[] = {
    FORMULA(And, x.i() & x.j()), FORMULA(Or, x.i() | x.j()), FORMULA(Xor, x.i() ^ x.j()),
    FORMULA(Not, ~x.i()),        FORMULA(Copy, x.a),         FORMULA(Duplicate, x.s),
};

const Formula kFunctions[] = {
    FORMULA(Exp, std::exp(x.a), 2),
    FORMULA(Ln, std::log(x.a), 2),
    FORMULA(Log2, std::log2(x.a), 2),
    FORMULA(Log10, std::log10(x.a), 2),
    FORMULA(Acos, std::acos(x.a), 2),
    FORMULA(Acosh, below(x.a, 1e19, std::acosh(x.a)), 2),
    FORMULA(Asin, std::asin(x.a), 2),
    FORMULA(Asinh, below(x.a, 1e19, std::asinh(x.a)), 2),
    FORMULA(Atan, std::atan(x.a), 2),
    FORMULA(Atanh, std::atanh(x.a), 2),
    FORMULA(Cos, std::cos(x.a), 2),
    FORMULA(Cosh, std::cosh(x.a), 2),
    FORMULA(Sin, std::sin(x.a), 2),
    FORMULA(Sinh, std::sinh(x.a), 2),
    FORMULA(Tan, std::tan(x.a), 2),
    FORMULA(Tanh, std::tanh(x.a), 2),
    FORMULA(Erf, std::erf(x.a), 2),
    FORMULA(Erfc, std::erfc(x.a), 2),
    FORMULA(Power, std::pow(x.a, x.b), 2),
    FORMULA(PowerScalar, std::pow(x.a, x.s), 2),
    FORMULA(ScalarPower, std::pow(x.s, x.a), 2),
    FORMULA(Fmod, below(x.a / x.b, 1e38, std::fmod(x.a, x.b)), 2),
};

/// These are built of several float operations, so their error is absolute near zero.
const Formula kComposites[] = {
    FORMULA(Sigmoid, gated(1, x.a), 4),
    FORMULA(Silu, gated(x.a, x.a), 4),
    FORMULA(Swish, gated(x.a, x.a* x.s), 4),
    FORMULA(Gelu, gelu(x.a), 4),
    FORMULA(FasterGelu, gated(x.a, 1.702L * x.a), 4),
    FORMULA(GeGlu, x.a* gelu(x.b), 16),
    FORMULA(Lgamma, std::lgamma(x.a), 4),
};

/// The distance that `error` allows from `exact`, and the final rounding.
Real allowance(DType type, Real exact, double error, Real least) {
  const Real size = std::max(std::abs(exact), least);
  const Real place = std::ldexp(1.0L, std::ilogb(std::max(size, 0x1p-120L)) - 23);
  return error * place + (type == Float16 ? std::max(std::abs(exact) * 0x1p-11L, 0x1p-25L) : 0);
}

void expect_formula(const Formula& formula, DType type, Real least = 0) {
  std::mt19937_64 random(static_cast<unsigned>(formula.op));
  for (const uint64_t scalar : sample(type, 6, random)) {
    const std::vector sources{sample(type, 203, random), sample(type, 203, random),
                              sample(type, 203, random)};
    on_each_target([&] {
      const auto got = run(formula.op, type, type, sources, {{scalar}});
      for (size_t i = 0; i < got.size(); ++i) {
        const Lane lane{value_of(type, sources[0][i]), value_of(type, sources[1][i]),
                        value_of(type, sources[2][i]), value_of(type, scalar), type};
        const Real exact = formula.value(lane);
        const Real result = value_of(type, got[i]);
        const bool extreme =
            least > 0 && std::max({std::abs(lane.a), std::abs(lane.b), std::abs(lane.s)}) > 8;
        if (!same(result, lane.keep(exact)) && !extreme && exact != kAnything &&
            !(formula.error > 0 &&
              std::abs(result - exact) <= allowance(type, exact, formula.error, least))) {
          FAIL() << "operation " << int(formula.op) << ", type " << int(type) << ": " << lane.a
                 << ", " << lane.b << ", " << lane.c << ", " << lane.s << " give " << result
                 << ", not " << exact;
        }
      }
    });
  }
}

TEST(Arithmetic, IsCorrectlyRounded) {
  for (const Formula& formula : kExact) {
    ASSERT_NE(resolve_kernel(formula.op, Float32, Float32), nullptr);
    for (const DType type : {Float32, Float16, BFloat16, Int8, Int16, Int32}) {
      if (resolve_kernel(formula.op, type, type) != nullptr) {
        expect_formula(formula, type);
      }
    }
  }
}

TEST(Arithmetic, MovesAndCombinesBits) {
  for (const Formula& formula : kLogic) {
    for (const DType type : {Int8, Int16, UInt16, Int32, Int64}) {
      expect_formula(formula, type);
    }
  }
}

TEST(Arithmetic, FunctionsAreWithinTheirStatedError) {
  for (const DType type : {Float32, Float16}) {
    for (const Formula& formula : kFunctions) {
      expect_formula(formula, type);
    }
    for (const Formula& formula : kComposites) {
      expect_formula(formula, type, 1);
    }
  }
}

TEST(Arithmetic, ShiftsByEveryDistance) {
  std::mt19937_64 random(1);
  for (const DType type : {Int16, UInt16, Int32, UInt32}) {
    const auto lanes = sample(type, 37, random);
    for (int by = 0; by <= tilewright::bits_of(type); ++by) {
      std::vector<uint64_t> left, right, rounded;
      for (const uint64_t bits : lanes) {
        const Real value = value_of(type, bits);
        left.push_back(bits_of(type, std::ldexp(value, by)));
        right.push_back(bits_of(type, std::floor(std::ldexp(value, -by))));
        rounded.push_back(bits_of(type, std::floor(std::ldexp(value, -by) + 0.5L)));
      }
      on_each_target([&] {
        const auto distance = static_cast<uint64_t>(by);
        EXPECT_EQ(run(LaneOp::ShiftLeft, type, type, {lanes}, {{distance}}), left);
        EXPECT_EQ(run(LaneOp::ShiftRight, type, type, {lanes}, {{distance}}), right);
        EXPECT_EQ(run(LaneOp::ShiftRight, type, type, {lanes}, {{distance}, 1}),
                  type == Int16 || type == Int32 ? rounded : right);
      });
    }
  }
}

TEST(Arithmetic, ComparesInEveryMode) {
  std::mt19937_64 random(1);
  for (const DType type : {Float32, Float16, Int16, UInt16, Int32, UInt32}) {
    const std::vector sources{sample(type, 1003, random), sample(type, 1003, random)};
    for (uint32_t mode = 0; mode < 6; ++mode) {
      std::vector<uint64_t> expected;
      for (size_t i = 0; i < sources[0].size(); ++i) {
        const Real a = value_of(type, sources[0][i]);
        const Real b = value_of(type, sources[1][i]);
        expected.push_back(
            std::array{(a < b), (a > b), a == b, a <= b, a >= b, std::islessgreater(a, b)}[mode]);
      }
      on_each_target([&] {
        EXPECT_EQ(run(LaneOp::Compare, Bit, type, sources, {{}, mode}), expected);
      });
    }
  }
}

/// Values from the vendor's documentation: its tables of extremes, and its pages' examples.
TEST(Arithmetic, GivesTheDocumentedValues) {
  constexpr Real kInf = INFINITY;
  const struct {
    LaneOp op;
    DType dst, source;
    Real a, b, expected;
    bool saturate = false;
  } rows[] = {
      {LaneOp::Exp, Float16, Float16, 65504, 0, kInf},
      {LaneOp::Exp, Float16, Float16, 65504, 0, 65504, true},
      {LaneOp::Exp, Float16, Float16, NAN, 0, 0, true},
      {LaneOp::Exp, Float32, Float32, NAN, 0, NAN, true},
      {LaneOp::Ln, Float32, Float32, -0.0L, 0, -kInf},
      {LaneOp::Rsqrt, Float32, Float32, -0.0L, 0, -kInf},
      {LaneOp::Relu, Float32, Float32, NAN, 0, NAN},
      {LaneOp::Relu, Float16, Float16, -0.0L, 0, 0},
      {LaneOp::Max, Float16, Float16, 0, NAN, NAN},
      {LaneOp::Max, Float16, Float16, -kInf, -kInf, -65504, true},
      {LaneOp::Add, Int16, Int16, 32767, 32767, -2},
      {LaneOp::Add, Int32, Int32, -2147483648.0L, -2147483648.0L, 0},
      {LaneOp::LeakyRelu, Float16, Float16, -0.0L, kInf, NAN},
      {LaneOp::LeakyRelu, Float16, Float16, 0, NAN, 0},
      {LaneOp::Compare, Bit, Float32, NAN, NAN, 0},
      {LaneOp::Cast, Float32, Float32, -0.0L, 0, 0},
      {LaneOp::Cast, Int4, Float16, -kInf, 0, -8},
      {LaneOp::Cast, UInt8, Float16, -65504, 0, 0},
      {LaneOp::AddReluCast, Int8, Float16, 65504, 65504, 127},
      {LaneOp::SubReluCast, Int8, Int16, -32768, 32767, 0},
      {LaneOp::MulCast, UInt8, Float16, 65504, 2, 255},
      {LaneOp::Sign, Float32, Float32, NAN, 0, 0},
      {LaneOp::Frac, Float32, Float32, -258.41888, 0, -0.41888428},
      {LaneOp::Fmod, Float32, Float32, -3, 1.1, -0.8},
      {LaneOp::Power, Int32, Int32, -3, 5, -243},
      {LaneOp::Lgamma, Float32, Float32, 0.01, 0, 4.599480},
      {LaneOp::Digamma, Float32, Float32, 5.3675685, 0, 1.5843406},
      {LaneOp::Digamma, Float32, Float32, 0.26528683, 0, -3.978809},
      {LaneOp::Digamma, Float32, Float32, -2.872628, 0, -6.2081366},
      {LaneOp::Cosh, Float32, Float32, 11.089, 0, 32723.625},
      {LaneOp::Silu, Float32, Float32, -5, 0, -0.03346425},
      {LaneOp::Swish, Float32, Float32, -4, 1.702, -0.00441472},
      {LaneOp::FasterGeluV2, Float16, Float16, 1.074, 0, 0.916},
      {LaneOp::GeGlu, Float16, Float16, -2.56, 2, -5.004},
  };
  for (const auto& row : rows) {
    const uint64_t a = bits_of(row.source, round_to(row.source, row.a));
    const uint64_t b = bits_of(row.source, round_to(row.source, row.b));
    const auto mode = static_cast<uint32_t>(row.op == LaneOp::Compare ? abi::Comparison::Ne
                                                                      : abi::Comparison::Lt);
    on_each_target([&] {
      const Real got = value_of(
          row.dst, run(row.op, row.dst, row.source, {{a}, {b}}, {{b}, mode, row.saturate})[0]);
      const Real expected = round_to(row.dst, row.expected);
      EXPECT_TRUE(same(got, expected) || std::abs(got / expected - 1) < 2e-6)
          << "row " << &row - rows << " gives " << got;
    });
  }
}

}  // namespace
}  // namespace tilewright::simd::reference
