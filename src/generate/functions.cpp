// The functions that a formula may call.
#include "generate/functions.h"

#include <cmath>

namespace tilewright::generate {
namespace {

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
    {"sign", Call::Library, "Sign", "np.sign", "SignOf", sign, true, "",
     "static double SignOf(double x) { return x == 0 ? 0 : std::copysign(1.0, x); }\n"},
};

}  // namespace

std::span<const Function> all_functions() { return kFunctions; }

}  // namespace tilewright::generate
