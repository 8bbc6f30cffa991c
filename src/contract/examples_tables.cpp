// Finds the cases in the JSON and CSV files of the vendor's test tools.
#include <algorithm>
#include <boost/tokenizer.hpp>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.h"
#include "contract/examples.h"
#include "contract/literals.h"

namespace tilewright::contract {
namespace {

using Json = nlohmann::json;

constexpr size_t kMostRowsOfFile = 256;

/// msopst lists several types for one tensor. The first stands for them.
std::string type_in(const Json& value) {
  return (value.is_array() ? value.at(0) : value).get<std::string>();
}

std::string attribute_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  const bool plain =
      std::ranges::none_of(value, [](const Json& item) { return item.is_structured(); });
  return plain ? value.dump() : "";
}

Example msopst_case(const Json& one, const Signature& signature) {
  Example example;
  if (one.at("op") != signature.name) return example;
  for (const bool output : {false, true}) {
    size_t parameter = 0;
    for (const Json& tensor : one.at(output ? "output_desc" : "input_desc")) {
      example.add(signature, output, parameter++, tensor.at("shape").get<Shape>(),
                  type_in(tensor.at("type")));
    }
  }
  if (!one.contains("attr")) return example;
  for (const Json& attribute : one.at("attr"))
    example.attributes[attribute.at("name").get<std::string>()] =
        attribute_text(attribute.at("value"));
  return example;
}

/// Its names are those of the aclnn function, so its tensors are taken in order.
Example atk_case(const Json& one, const Signature& signature) {
  Example example{.exact = false};
  size_t parameter = 0;
  for (const Json& input : one.at("inputs")) {
    if (!input.is_object()) continue;
    if (input.at("type") == "tensor") {
      example.add(signature, false, parameter++, input.at("shape").get<Shape>(),
                  type_in(input.at("dtype")));
    } else if (input.at("type") == "attr") {
      example.attributes[input.at("name").get<std::string>()] =
          attribute_text(input.at("range_values"));
    }
  }
  return parameter > signature.inputs.size() ? Example{} : example;
}

Literal python_value(const std::string& cell) {
  const std::vector<compile::Token> tokens = compile::tokenize(cell);
  return evaluate(tokens, tokens);
}

Example ttk_case(std::map<std::string, std::string>& row, const Signature& signature) {
  Example example;
  for (const bool output : {false, true}) {
    const Literal shapes = python_value(row[output ? "output_shapes" : "input_shapes"]);
    const Literal types = python_value(row[output ? "output_dtypes" : "input_dtypes"]);
    for (size_t i = 0; i < shapes.items.size(); ++i) {
      const std::string& type = types[i].items.empty() ? types[i].word : types[i][0].word;
      example.add(signature, output, i, shapes[i].whole_numbers(), type);
      for (const Literal& member : shapes[i].items)
        example.add(signature, output, i, member.whole_numbers(), type);
    }
  }
  // {'name': value, ...} is read as a list of names and values.
  std::ranges::replace(row["attributes"], ':', ',');
  const Literal attributes = python_value(row["attributes"]);
  for (size_t i = 0; i + 1 < attributes.items.size(); i += 2) {
    if (const auto text = attributes[i + 1].text()) example.attributes[attributes[i].word] = *text;
  }
  return example;
}

}  // namespace

std::vector<Example> examples_in_json(std::string_view text, const Signature& signature) {
  std::vector<Example> examples;
  const Json cases = Json::parse(text, nullptr, false);
  for (size_t i = 0; cases.is_array() && i < std::min(cases.size(), kMostRowsOfFile); ++i) {
    try {
      examples.push_back(cases[i].contains("inputs") ? atk_case(cases[i], signature)
                                                     : msopst_case(cases[i], signature));
    } catch (const Json::exception&) {
      continue;  // A case in another form is no hint.
    }
  }
  return examples;
}

std::vector<Example> examples_in_csv(std::string_view text, const Signature& signature) {
  std::vector<Example> examples;
  std::vector<std::string> header;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    if (++number > static_cast<int>(kMostRowsOfFile)) break;
    const std::string trimmed(trim(line));
    const boost::tokenizer<boost::escaped_list_separator<char>> cells(trimmed, {"", ",", "\""});
    if (header.empty()) {
      header.assign(cells.begin(), cells.end());
      continue;
    }
    std::map<std::string, std::string> row;
    for (const std::string& cell : cells) {
      if (row.size() < header.size()) row[header[row.size()]] = cell;
    }
    examples.push_back(ttk_case(row, signature));
    examples.back().origin.line = number;
  }
  return examples;
}

}  // namespace tilewright::contract
