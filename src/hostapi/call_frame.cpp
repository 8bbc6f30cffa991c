#include "hostapi/call_frame.h"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "base/error.h"

namespace tilewright::hostapi {

host::Chip chip_of(const Soc& soc) {
  using platform_ascendc::SocVersion;
  using Version = std::pair<Arch, SocVersion>;
  constexpr Version kVersions[] = {{Arch::A910, SocVersion::ASCEND910},
                                   {Arch::A310P, SocVersion::ASCEND310P},
                                   {Arch::A310B, SocVersion::ASCEND310B},
                                   {Arch::A2, SocVersion::ASCEND910B},
                                   {Arch::A950, SocVersion::ASCEND950}};
  host::Chip chip{};
  soc.name.copy(chip.name, sizeof chip.name - 1);
  // The platform spells the family "Ascend910B".
  soc.family.copy(chip.family, sizeof chip.family - 1);
  for (size_t i = 0; i < soc.family.size(); ++i) {
    if (i == 0 || i >= std::strlen("ascend"))
      chip.family[i] = static_cast<char>(std::toupper(chip.family[i]));
  }
  chip.version = std::ranges::find(kVersions, soc.arch, &Version::first)->second;
  chip.arch = static_cast<NpuArch>(soc.npu_arch);
  chip.cores = soc.cores;
  chip.cube_cores = soc.cube_cores;
  chip.extra_cores = soc.extra_cores;
  chip.system_workspace = soc.system_workspace;
  chip.ub_bytes = soc.ub_bytes;
  chip.l2_bytes = soc.l2_bytes;
  return chip;
}

host::Tensors CallFrame::TensorStore::fill(std::span<const HostTensor> given,
                                           std::span<const ge::Format> formats) {
  tensors.clear();
  tensors.reserve(given.size());
  places.clear();
  parameters.clear();
  for (const HostTensor& one : given) {
    // Through aclnn, an absent optional input keeps its place, so later ones keep their indices.
    while (std::ssize(parameters) <= one.parameter) {
      if (!parameters.empty() && parameters.back().GetInstanceNum() == 0) places.push_back(nullptr);
      parameters.emplace_back(places.size(), 0);
    }
    parameters.back() = {parameters.back().GetInstanceStart(),
                         parameters.back().GetInstanceNum() + 1};
    if (one.shape.size() > gert::Shape::kMaxDimNum) {
      throw BadInput(tr("a shape has {} dimensions, but an operator takes at most {}",
                        "某个形状有 {} 维，但算子最多接受 {} 维", one.shape.size(),
                        gert::Shape::kMaxDimNum));
    }
    gert::Tensor& tensor = tensors.emplace_back();
    places.push_back(&tensor);
    for (const int64_t dim : one.shape) {
      tensor.MutableOriginShape().AppendDim(dim);
      tensor.MutableStorageShape().AppendDim(dim);
    }
    tensor.SetDataType(compile::names_of(one.dtype).host);
    tensor.SetOriginFormat(formats[one.parameter]);
    tensor.SetStorageFormat(formats[one.parameter]);
    tensor.SetAddr(one.data);
  }
  while (parameters.size() < formats.size()) parameters.emplace_back(places.size(), 0);
  return {places.data(), places.size(), parameters.data(), parameters.size()};
}

/// Zeros follow the bytes, so that reading them as a wider type gives the same on every run.
void* CallFrame::keep(const void* bytes, size_t size) {
  if (blocks_used_ == blocks_.size()) blocks_.emplace_back();
  std::vector<uint64_t>& block = blocks_[blocks_used_++];
  block.assign(size / sizeof(uint64_t) + 2, 0);
  if (size != 0) std::memcpy(block.data(), bytes, size);
  return block.data();
}

template <class Stored, class Given>
gert::ContinuousVector CallFrame::keep_list(const std::vector<Given>& values) {
  const std::vector<Stored> stored(values.begin(), values.end());
  return {keep(stored.data(), stored.size() * sizeof(Stored)), stored.size()};
}

const void* CallFrame::store(const AttrValue& value) {
  const auto kept = [this](const auto& object) { return keep(&object, sizeof object); };
  if (const auto* flag = std::get_if<bool>(&value)) return kept(*flag);
  if (const auto* integer = std::get_if<int64_t>(&value)) return kept(*integer);
  if (const auto* number = std::get_if<double>(&value)) return kept(static_cast<float>(*number));
  if (const auto* text = std::get_if<std::string>(&value)) return keep(text->data(), text->size());
  if (const auto* list = std::get_if<std::vector<bool>>(&value))
    return kept(keep_list<uint8_t>(*list));
  if (const auto* list = std::get_if<std::vector<int64_t>>(&value))
    return kept(keep_list<int64_t>(*list));
  if (const auto* list = std::get_if<std::vector<double>>(&value))
    return kept(keep_list<float>(*list));
  std::vector<gert::ContinuousVector> rows;
  for (const auto& row : std::get<std::vector<std::vector<int64_t>>>(value))
    rows.push_back(keep_list<int64_t>(row));
  const void* first = keep_list<gert::ContinuousVector>(rows).GetData();
  return kept(
      gert::ContinuousVectorVector(static_cast<const gert::ContinuousVector*>(first), rows.size()));
}

host::Node& CallFrame::fill(const compile::Declaration& declaration, const HostCall& call) {
  const Signature& signature = declaration.signature;
  const std::span<const ge::Format> formats = declaration.formats.at(call.request.combination);
  attributes_.clear();
  blocks_used_ = 0;
  for (size_t i = 0; i < signature.attributes.size(); ++i) {
    const bool given = i < call.request.attributes.size();
    attributes_.push_back(
        store(given ? call.request.attributes[i] : signature.attributes[i].value));
  }
  platform_.chip = chip_of(call.soc);
  node_ = {signature.name.c_str(),
           inputs_.fill(call.inputs, formats.first(signature.inputs.size())),
           outputs_.fill(call.outputs, formats.subspan(signature.inputs.size())),
           {attributes_.data(), attributes_.size()},
           &platform_};
  return node_;
}

}  // namespace tilewright::hostapi
