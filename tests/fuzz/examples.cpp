// The readers of an operator's own tests skip what they do not understand, and invent no tensor.
#include "contract/examples.h"

#include "fuzz.h"

namespace tilewright {

void fuzz(std::string_view input) {
  static const Signature signature = fuzzed_signature();
  for (const auto read :
       {contract::examples_in_cpp, contract::examples_in_json, contract::examples_in_csv}) {
    for (const contract::Example& example : read(input, signature)) {
      for (const Argument& tensor : example.inputs)
        require(tensor.shape && tensor.parameter < std::ssize(signature.inputs));
      for (const Argument& tensor : example.outputs)
        require(tensor.parameter < std::ssize(signature.outputs));
    }
  }
}

}  // namespace tilewright
