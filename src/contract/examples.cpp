#include "contract/examples.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cases/attribute.h"
#include "compile/tokens.h"
#include "contract/numbers.h"

namespace tilewright::contract {
namespace {

constexpr uintmax_t kLargestHintFile = 4 << 20;
constexpr size_t kMostExamplesOfFile = 64;
constexpr size_t kLongestValueList = 64;
constexpr size_t kMostWords = 24;

std::string hint_text(const std::string& path) {
  std::error_code error;
  if (std::filesystem::file_size(path, error) > kLargestHintFile) return "";
  const std::string text = to_utf8(try_read_text(path).value_or(""));
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::vector<std::string> folders_with_examples(const std::string& dir) {
  std::vector<std::string> folders;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder_of(dir), error), end; !error && at != end;
       at.increment(error)) {
    if (lower_case(at->path().filename().string()).starts_with("aclnninvocation"))
      folders.push_back(at->path());
  }
  std::ranges::sort(folders);
  folders.insert(folders.begin(), dir);
  return folders;
}

std::vector<Example> examples_in_file(const std::string& path, const std::string& below,
                                      const Signature& signature) {
  if (matches_glob("*/arch35/* */op_kernel/* */op_api/* */build/* */build_out/*", below)) return {};
  if (matches_glob("*test_*tiling*.cpp *test_aclnn*.cpp */main.cpp", below))
    return examples_in_cpp(hint_text(path), signature);
  if (matches_glob("*case*.json */atk_*.json", below))
    return examples_in_json(hint_text(path), signature);
  if (matches_glob("*/ttk_kernel*.csv", below)) return examples_in_csv(hint_text(path), signature);
  return {};
}

bool is_complete(const Example& example, const Signature& signature) {
  for (int parameter = 0; parameter < std::ssize(signature.inputs); ++parameter) {
    const auto count = std::ranges::count(example.inputs, parameter, &Argument::parameter);
    const Presence presence = signature.inputs[parameter].presence;
    if ((count == 0 && presence != Presence::Optional) ||
        (count > 1 && presence != Presence::Dynamic))
      return false;
  }
  return !example.inputs.empty();
}

}  // namespace

void Example::add(const Signature& signature, bool output, size_t parameter,
                  const std::optional<Shape>& shape, std::string_view type, const Shape& values) {
  const std::vector<Parameter>& side = output ? signature.outputs : signature.inputs;
  if (parameter >= side.size() || !shape ||
      (shape->empty() && side[parameter].presence == Presence::Optional))
    return;
  Argument tensor{static_cast<int>(parameter), shape};
  try {
    if (element_count(*shape) == 0) return;
    for (const std::string_view prefix : {"DT_", "ACL_"})
      type.remove_prefix(type.starts_with(prefix) ? prefix.size() : 0);
    const DType dtype = parse_dtype(type);
    dtypes.push_back({side[parameter].name, dtype});
    // Small lists of whole numbers say how the operator is called. Anything else is only data.
    const bool describes = side[parameter].host_reads_value ||
                           (!is_floating(dtype) && size_of(dtype) >= 4 && !inputs.empty());
    if (!output && describes && values.size() <= kLongestValueList) tensor.list = values;
  } catch (const BadInput&) {
    if (std::ranges::any_of(*shape, [](int64_t dim) { return dim < 1 || dim > INT32_MAX; })) return;
  }
  (output ? outputs : inputs).push_back(std::move(tensor));
}

std::vector<Example> read_examples(const std::string& dir, const Signature& signature) {
  std::vector<Example> all;
  for (const std::string& folder : folders_with_examples(clean_path(dir))) {
    for (const std::string& path : files_below(folder)) {
      std::vector<Example> found = examples_in_file(path, path.substr(folder.size()), signature);
      std::erase_if(found,
                    [&](const Example& example) { return !is_complete(example, signature); });
      found.resize(std::min(found.size(), kMostExamplesOfFile));
      for (Example& example : found) {
        example.origin.file = path;
        for (auto* side : {&example.inputs, &example.outputs})
          std::ranges::stable_sort(*side, {}, &Argument::parameter);
        all.push_back(std::move(example));
      }
    }
  }
  // Small cases are quick, and so tell most for their cost.
  std::ranges::stable_sort(all, {}, [](const Example& example) {
    double size = 1;
    for (const int64_t dim : *example.inputs.front().shape) size *= static_cast<double>(dim);
    return std::pair(size > 1 << 16 || size < 2, !example.exact);
  });
  return all;
}

Case case_of(const Example& example, const Signature& signature, Case base,
             std::span<const int> combinations) {
  for (Argument& input : std::exchange(base.inputs, example.inputs)) {
    for (Argument& stated : base.inputs) {
      if (stated.parameter != input.parameter || input.list.empty()) continue;
      // An aclnn function may have a tensor where the operator has its pads, say.
      if (!example.exact && stated.shape->size() > 2) stated = input;
      if (stated.list.empty()) stated.list = input.list;
    }
  }
  for (Argument& output : std::exchange(base.outputs, {})) {
    const auto stated = tensors_of(example.outputs, output.parameter);
    const bool list = signature.outputs[output.parameter].presence == Presence::Dynamic;
    if (stated.empty()) base.outputs.push_back(std::move(output));
    base.outputs.insert(base.outputs.end(), stated.begin(),
                        list || stated.empty() ? stated.end() : stated.begin() + 1);
  }
  for (size_t i = 0; i < signature.attributes.size(); ++i) {
    const auto text = example.attributes.find(signature.attributes[i].name);
    try {
      if (text != example.attributes.end())
        base.attributes[i] = parse_attribute(signature.attributes[i], text->second);
    } catch (const BadInput&) {
      continue;  // It is no literal, so the guess stays.
    }
  }
  const auto agreement = [&](int combination) {
    int64_t same = 0;
    for (const auto* side : {&signature.inputs, &signature.outputs}) {
      for (const Parameter& parameter : *side)
        same += std::ranges::count(example.dtypes,
                                   Named<DType>{parameter.name, parameter.dtypes[combination]});
    }
    return same;
  };
  base.combination = std::ranges::max(combinations, {}, agreement);
  return base;
}

std::vector<std::string> compared_words(const std::string& dir) {
  constexpr size_t kLongestWord = 24;
  std::vector<std::string> words;
  for (const std::string& path : files_below(dir + "/op_host")) {
    if (!matches_glob("*.cpp *.cc *.h", path) ||
        matches_glob("*/op_api/* */arch35/*", path.substr(dir.size())))
      continue;
    const std::string text = hint_text(path);
    const std::vector<compile::Token> tokens = compile::tokenize(text);
    for (size_t at = 4; at + 1 < tokens.size() && words.size() < kMostWords; ++at) {
      const std::string_view quoted = tokens[at].text;
      if (!quoted.starts_with('"') || quoted.size() < 3 || quoted.size() > kLongestWord ||
          quoted.find_first_of(" %.:") != std::string_view::npos)
        continue;
      // After == or the = of a constant, in a table, in strcmp, or as an attribute's default.
      const auto compares = [](const compile::Token& token) {
        return mentions(token.text, "cmp compare") || token == "String";
      };
      const bool compared = tokens[at - 1] == "=" || tokens[at - 1] == "{" ||
                            tokens[at + 1] == "}" ||
                            std::any_of(&tokens[at - 4], &tokens[at], compares);
      const std::string word(quoted.substr(1, quoted.size() - 2));
      if (compared && std::ranges::count(words, word) == 0) words.push_back(word);
    }
  }
  return words;
}

}  // namespace tilewright::contract
