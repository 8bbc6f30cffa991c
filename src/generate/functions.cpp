// The operators and functions of a formula.
#include "generate/functions.h"

#include <cmath>

namespace tilewright::generate {
namespace {

// In the order of Op.
constexpr OpRow kOps[] = {
    {Op::Constant, Form::Leaf, "", 0, 5},
    {Op::Scalar, Form::Leaf, "", 0, 5},
    {Op::Input, Form::Leaf, "", 0, 5},
    {Op::Add, Form::Arithmetic, "+", 2, 2, "Add"},
    {Op::Subtract, Form::Arithmetic, "-", 2, 2, "Sub"},
    {Op::Multiply, Form::Arithmetic, "*", 2, 3, "Mul"},
    {Op::Divide, Form::Arithmetic, "/", 2, 3, "Div"},
    {Op::Negate, Form::Arithmetic, "-", 1, 4},
    {Op::Less, Form::Comparison, "<", 2, 1, "LT"},
    {Op::LessEqual, Form::Comparison, "<=", 2, 1, "LE"},
    {Op::Greater, Form::Comparison, ">", 2, 1, "GT"},
    {Op::GreaterEqual, Form::Comparison, ">=", 2, 1, "GE"},
    {Op::Equal, Form::Comparison, "==", 2, 1, "EQ"},
    {Op::NotEqual, Form::Comparison, "!=", 2, 1, "NE"},
    {Op::Call, Form::Function, "", 1, 5},
    {Op::Maximum, Form::Function, "maximum", 2, 5, "Max", "np.maximum({})", "std::fmax({})"},
    {Op::Minimum, Form::Function, "minimum", 2, 5, "Min", "np.minimum({})", "std::fmin({})"},
    {Op::Power, Form::Function, "pow", 2, 5, "Power", "np.power({})", "std::pow({})"},
    {Op::Where, Form::Function, "where", 3, 5, "Select", "_where({})", "WhereOf({})"},
    {Op::Sum, Form::Reduction, "sum", 1, 5, "Add", "_sum({})"},
    {Op::Mean, Form::Reduction, "mean", 1, 5, "Add", "_mean({})"},
    {Op::Max, Form::Reduction, "max", 1, 5, "Max", "_max({})"},
    {Op::Min, Form::Reduction, "min", 1, 5, "Min", "_min({})"},
};

double relu(double x) { return x > 0 ? x : 0; }
double square(double x) { return x * x; }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double sign(double x) { return x == 0 ? 0 : std::copysign(1.0, x); }

const Function kFunctions[] = {
    {"abs", Call::Basic, "Abs", "np.abs", "std::fabs", std::fabs, true},
    {"sqrt", Call::Basic, "Sqrt", "np.sqrt", "std::sqrt", std::sqrt, true},
    {"exp", Call::Basic, "Exp", "np.exp", "std::exp", std::exp, false},
    {"log", Call::Basic, "Ln", "np.log", "std::log", std::log, false},
    {"relu", Call::Basic, "Relu", "relu", "ReluOf", relu, true,
     "def relu(x):\n    return np.maximum(x, 0)\n",
     "static double ReluOf(double x) { return x > 0 ? x : 0; }\n"},
    {"square", Call::Square, "Mul", "np.square", "SquareOf", square, true, "",
     "static double SquareOf(double x) { return x * x; }\n"},
    {"sigmoid", Call::Library, "Sigmoid", "sigmoid", "SigmoidOf", sigmoid, false,
     "def sigmoid(x):\n    return 1 / (1 + np.exp(-x))\n",
     "static double SigmoidOf(double x) { return 1 / (1 + std::exp(-x)); }\n"},
    {"tanh", Call::Library, "Tanh", "np.tanh", "std::tanh", std::tanh, false},
    {"sin", Call::Library, "Sin", "np.sin", "std::sin", std::sin, false},
    {"cos", Call::Library, "Cos", "np.cos", "std::cos", std::cos, false},
    {"tan", Call::Library, "Tan", "np.tan", "std::tan", std::tan, false},
    {"atan", Call::Library, "Atan", "np.arctan", "std::atan", std::atan, false},
    {"sinh", Call::Library, "Sinh", "np.sinh", "std::sinh", std::sinh, false},
    {"cosh", Call::Library, "Cosh", "np.cosh", "std::cosh", std::cosh, false},
    {"erf", Call::Library, "Erf", "erf", "std::erf", std::erf, false,
     "def erf(x):\n    return np.vectorize(math.erf, otypes=[np.result_type(x)])(x)\n"},
    {"floor", Call::Library, "Floor", "np.floor", "std::floor", std::floor, true},
    {"ceil", Call::Library, "Ceil", "np.ceil", "std::ceil", std::ceil, true},
    {"sign", Call::Library, "Sign", "sign", "SignOf", sign, true,
     "def sign(x):\n    return np.nan_to_num(np.sign(x))  # The chip's Sign gives 0 for NaN.\n",
     "static double SignOf(double x) { return x == 0 ? 0 : std::copysign(1.0, x); }\n"},
};

}  // namespace

std::span<const OpRow> all_ops() { return kOps; }
const OpRow& row_of(Op op) { return kOps[static_cast<int>(op)]; }
std::span<const Function> all_functions() { return kFunctions; }

}  // namespace tilewright::generate
