// The files that a run's outputs are written to, or compared with.
#include "oracle/output_files.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "cases/type_combinations.h"
#include "io/settings.h"
#include "io/tensor_file.h"

namespace tilewright {
namespace {

int find_output(const Signature& signature, const std::string& name) {
  std::vector<std::string> known;
  for (const Parameter& output : signature.outputs) {
    if (output.name == name) return static_cast<int>(known.size());
    known.push_back(output.name);
  }
  throw BadInput(unknown_name(tr("output", "输出"), name, known));
}

const Parameter& parameter_of(const OutputFile& file, const Signature& signature, const Case& one) {
  return file.in_place ? signature.inputs[one.inputs[file.output].parameter]
                       : signature.outputs[one.outputs[file.output].parameter];
}

/// The same elements in the same order: a golden file is often flat, or has lost an axis of 1.
bool same_layout(Shape a, Shape b) {
  if (element_count(a) != element_count(b)) return false;
  std::erase(a, 1);
  std::erase(b, 1);
  return a == b || a.size() <= 1 || b.size() <= 1;
}

}  // namespace

std::vector<OutputFile> output_files(const std::string& flag, std::span<const std::string> values,
                                     const Signature& signature, Case& one) {
  std::map<int, std::vector<std::string>> paths;
  std::vector<OutputFile> files;
  for (const std::string& value : values) {
    const auto [name, path] = split_named(flag + " NAME=FILE", value);
    const auto is_free = [&, &name = name](const Argument& input) {
      const auto is_taken = [&](const OutputFile& file) {
        return &one.inputs[file.output] == &input;
      };
      return signature.inputs[input.parameter].name == name &&
             std::ranges::none_of(files, is_taken);
    };
    const auto input = std::ranges::find_if(one.inputs, is_free);
    if (input == one.inputs.end() ||
        std::ranges::count(signature.outputs, name, &Parameter::name) > 0) {
      paths[find_output(signature, name)].push_back(path);
    } else {
      input->read_back = true;
      files.push_back({static_cast<int>(input - one.inputs.begin()), path, true});
    }
  }
  for (const auto& [parameter, list] : paths) {
    const Parameter& output = signature.outputs[parameter];
    if (list.size() > 1 && output.presence != Presence::Dynamic) {
      throw BadInput(tr("{} is given {} times for '{}', which is one tensor",
                        "{0} 为“{2}”给出了 {1} 次，但它只是一个张量", flag, list.size(),
                        output.name));
    }
    auto index =
        std::ranges::find(one.outputs, parameter, &Argument::parameter) - one.outputs.begin();
    for (const std::string& path : list) {
      if (index == std::ssize(one.outputs) || one.outputs[index].parameter != parameter) {
        one.outputs.insert(one.outputs.begin() + index, Argument(one.outputs[index - 1]));
      }
      files.push_back({static_cast<int>(index++), path});
    }
  }
  return files;
}

std::vector<Expectation> read_expectations(std::span<const OutputFile> files,
                                           const Signature& signature,
                                           std::span<const int> combinations, Case& one) {
  std::vector<Expectation> expectations;
  for (const OutputFile& file : files) expectations.push_back({file, read_tensor(file.path)});
  const auto fits = [&](int combination) {
    const auto same_output = [&](const Expectation& expected) {
      return expected.tensor.dtype == DType::None ||
             expected.tensor.dtype ==
                 parameter_of(expected.file, signature, one).dtypes[combination];
    };
    return same_inputs(signature, combination, one.combination) &&
           std::ranges::all_of(expectations, same_output);
  };
  const auto found = std::ranges::find_if(combinations, fits);
  if (!fits(one.combination) && found != combinations.end()) one.combination = *found;
  return expectations;
}

void fit_expectation(Expectation& expectation, const Signature& signature,
                     const TensorOutcome& inferred, Case& one) {
  auto& [file, expected] = expectation;
  const Parameter& output = parameter_of(file, signature, one);
  const DType type = output.dtypes[one.combination];
  std::optional<Shape>& shape = (file.in_place ? one.inputs : one.outputs)[file.output].shape;
  const Shape& guess = inferred.tensor.shape;
  // An empty output is not launched, and so would match whatever the kernel does.
  if (!shape && expected.data.empty() && element_count(guess) != 0) shape = guess;
  if (expected.dtype == DType::None) {
    // A raw file tells no type, so its size may only replace a shape that is a mere assumption.
    const int64_t bytes = std::ssize(expected.data);
    const bool known =
        inferred.shape_source == ShapeSource::InferShape || byte_count(type, guess) == bytes;
    const Shape flat = {(bytes * 8 + bits_of(type) - 1) / bits_of(type)};
    interpret_raw(expected, type, shape.value_or(known ? guess : flat), file.path);
  }
  // NumPy has no bfloat16 of its own, and references are often computed in a wider type.
  const bool wider =
      is_floating(type) && is_floating(expected.dtype) && size_of(expected.dtype) > size_of(type);
  if (expected.dtype != type && !wider) {
    throw BadInput(tr("'{}' has the type {}, but output '{}' is {}",
                      "“{}”的数据类型是 {}，而输出“{}”是 {}", file.path, name_of(expected.dtype),
                      output.name, name_of(type)));
  }
  if (!shape) shape = expected.shape;
  if (!same_layout(*shape, expected.shape)) {
    throw BadInput(tr("'{}' has shape {}, but output '{}' has shape {}",
                      "“{}”的形状是 {}，而输出“{}”的形状是 {}", file.path, to_text(expected.shape),
                      output.name, to_text(*shape)));
  }
}

void require_writable(std::span<const OutputFile> files, const Signature& signature,
                      const Case& one) {
  for (const OutputFile& file : files) {
    if (std::ranges::count(files, file.path, &OutputFile::path) > 1 && file.path != "/dev/null") {
      throw BadInput(
          tr("two outputs would be written to '{}'", "有两个输出都要写入“{}”", file.path));
    }
    require_writable(file.path);
    header_for(file.path, parameter_of(file, signature, one).dtypes[one.combination], {});
  }
}

void write_outputs(std::span<const OutputFile> files, const Case& one, const Outcome& outcome) {
  std::vector<PendingFile> pending;
  for (const OutputFile& file : files) {
    const Tensor& tensor = outcome.tensors.at(file.tensor(one)).tensor;
    pending.push_back(stage_tensor(file.path, tensor));
  }
  for (PendingFile& file : pending) file.commit();
}

}  // namespace tilewright
