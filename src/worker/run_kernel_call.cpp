#include "worker/run_kernel_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "worker/program_subject.h"

namespace tilewright::worker {
namespace {

using ValueForm = abi::Value::Form;

constexpr DType kJudgeTypes[] = {DType::Float32, DType::Float16, DType::BFloat16, DType::Int8,
                                 DType::Int16,   DType::Int32,   DType::Int64,    DType::UInt8,
                                 DType::UInt16,  DType::UInt32,  DType::UInt64,   DType::Bool};

AttrValue attribute_in(const abi::Value& argument) {
  const double number = number_in(argument);
  if (argument.type == DType::Bool) return number != 0;
  if (!is_floating(argument.type)) return static_cast<int64_t>(number);
  // 1e-5f is to read as 1e-05, and not as the double that it widens to.
  return argument.type == DType::Float64 ? number
                                         : std::stod(fmt::format("{}", static_cast<float>(number)));
}

}  // namespace

int32_t judge_number_of(DType type) {
  const auto* found = std::ranges::find(kJudgeTypes, type);
  return found == std::end(kJudgeTypes) ? -1 : static_cast<int32_t>(found - kJudgeTypes);
}

bool RunKernelWatch::add_tensor(std::string name, const void* pointer, const JudgeGroup& group,
                                const runtime::Device& device) {
  // An optional tensor that is absent stays so.
  if (pointer == nullptr) return true;
  const runtime::Allocation* allocation = device.find(pointer);
  if (allocation == nullptr || allocation->freed_at || group.count != 1) return false;
  const JudgeTensor& info = group.tensors[0];
  if (info.type < 0 || info.type >= std::ssize(kJudgeTypes) || info.rank < 0) return false;
  allocation->open();
  const bool zeros = std::all_of(allocation->base, allocation->base + allocation->bytes,
                                 [](std::byte one) { return one == std::byte{0}; });
  allocation->close();
  tensors_.push_back({std::move(name), pointer, kJudgeTypes[info.type],
                      Shape(info.shape, info.shape + info.rank), !allocation->written.empty(),
                      zeros});
  return true;
}

RunKernelWatch::RunKernelWatch(const abi::Function& function, std::span<const abi::Value> arguments,
                               const runtime::Device& device) {
  const std::vector<std::string_view> names = split(function.parameters, ' ');
  const auto is = [&](size_t at, ValueForm form) {
    return at < arguments.size() && arguments[at].form == form;
  };
  const auto give_up_at = [&](size_t at) { unknown_ = names[std::min(at, names.size() - 1)]; };
  size_t at = 0;
  for (; is(at, ValueForm::Pointer); at += 2) {
    const bool grouped =
        is(at + 1, ValueForm::Struct) && arguments[at + 1].bytes == sizeof(JudgeGroup);
    if (!grouped ||
        !add_tensor(std::string(names[at]), runtime::pointer_in(arguments[at]),
                    *static_cast<const JudgeGroup*>(arguments[at + 1].address), device)) {
      give_up_at(at);
      return;
    }
  }
  if (!is(at, ValueForm::Number) || !is(at + 1, ValueForm::Pointer)) {
    give_up_at(at);
    return;
  }
  for (at += 2; is(at, ValueForm::Number); ++at) {
    attributes_.push_back({std::string(names[at]), false, attribute_in(arguments[at])});
  }
  if (at < arguments.size()) give_up_at(at);
}

RunKernelCall RunKernelWatch::call(const runtime::Device& device) const {
  RunKernelCall call{.signature = {.attributes = attributes_, .combinations = 1},
                     .unknown_parameter = unknown_};
  for (const SeenTensor& tensor : tensors_) {
    const runtime::Allocation* allocation = device.find(tensor.pointer);
    const bool output = !tensor.filled || (allocation != nullptr && allocation->copied_back);
    Parameter parameter{.name = tensor.name, .dtypes = {tensor.type}};
    // One that is filled and taken back is updated in place, unless it was only cleared.
    if (!output || (tensor.filled && !tensor.zeros)) {
      call.signature.inputs.push_back(parameter);
      call.input_shapes.push_back(tensor.shape);
    }
    if (!output) continue;
    if (tensor.filled && tensor.zeros) parameter.initial = 0;
    call.signature.outputs.push_back(std::move(parameter));
    call.output_shapes.push_back(tensor.shape);
  }
  return call;
}

}  // namespace tilewright::worker
