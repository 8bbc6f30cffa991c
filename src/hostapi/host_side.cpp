#include "hostapi/host_side.h"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/rules.h"
#include "base/text.h"
#include "hostapi/call_frame.h"
#include "hostapi/comparisons.h"
#include "hostapi/registry.h"
#include "hostapi/tiling_data.h"
#include "log/log.h"
#include "tilewright_entry/code_faults.h"

namespace tilewright::hostapi {

using namespace compile;

namespace {

/// What the operator's code leaves during one call. A worker makes one call at a time.
struct Traces {
  std::vector<std::string> errors;
  std::vector<Finding> findings;
  std::optional<Site> fault;
  std::optional<platform_ascendc::PlatformAscendC> platform;
} traces;

constexpr size_t kMostErrors = 16;

/// The first names the cause, and later ones are often only its callers giving up.
std::string logged_errors() { return join(traces.errors, "; "); }

constexpr size_t kUsualCapacity = 8192;
/// Room past the capacity, so that an overrun damages nothing of the worker's.
constexpr size_t kSpareBytes = size_t{1} << 16;

MacroStructs macro_structs_of(const Registry& registry, const std::string& op) {
  MacroStructs structs;
  for (const auto& [name, sample] : registry.tiling_data) {
    uint64_t key = 0;
    const char* end = name.data() + name.size();
    if (name == op) {
      structs.usual = macro_struct(*sample);
    } else if (name.starts_with(op + '_') &&
               std::from_chars(name.data() + op.size() + 1, end, key).ptr == end) {
      structs.by_key[key] = macro_struct(*sample);
    }
  }
  for (const auto& [name, sample] : registry.tiling_structs)
    structs.all.push_back(macro_struct(*sample));
  if (registry.tiling_data.empty() && structs.all.size() == 1) structs.usual = structs.all[0];
  return structs;
}

/// The device gives the size of the largest struct and 8 bytes. Only the compiler knows the size of
/// a plain struct, so that gets more room than any needs.
size_t capacity_for(const MacroStructs& structs, const TilingRegistration& registration) {
  if (!registration.default_struct.empty()) return kSpareBytes;
  if (!structs.usual || registration.none) return kUsualCapacity;
  size_t largest = 0;
  for (const TilingStruct& one : structs.all) largest = std::max(largest, one.bytes);
  return largest + 8;
}

Finding placed(Finding finding, const Location& location) {
  finding.file = location.file;
  finding.line = location.line;
  return finding;
}

/// Tells an output that InferShape left alone from a scalar.
constexpr int64_t kUnset = -77;

std::optional<Shape> inferred(const gert::Shape& shape) {
  if (shape.GetDimNum() > gert::Shape::kMaxDimNum || shape.GetDimNum() == 0) return {};
  Shape dims(shape.GetDimNum());
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = shape[i];
  if (std::ranges::any_of(dims, [](int64_t dim) { return dim < 0; })) return {};
  return dims;
}

/// The type in "... GetTilingData() [with T = optiling::Name]", without its namespaces.
std::string_view last_name_in(std::string_view text) {
  if (text.ends_with(']')) text.remove_suffix(1);
  return text.substr(text.find_last_of(" :") + 1);
}

}  // namespace

struct HostSide::Frame : CallFrame {
  std::vector<std::byte> tiling_data;
  size_t tiling_data_used = 0;
  /// What TilingParse made of each platform. The objects live as long as the library does.
  std::vector<std::pair<host::Chip, void*>> compile_infos;
};

HostSide::HostSide(const Layout& layout, const std::string& library)
    : layout_(layout), frame_(std::make_unique<Frame>()) {
  const Registry& registry = load_host_library(library);
  const auto record = registry.operators.find(layout.op);
  if (record == registry.operators.end() || !record->second.declared) {
    throw NoVerdict(Reason::CompileError,
                    tr("OP_ADD({0}) declares no operator: the constructor of {0} must pass its "
                       "name on to OpDef",
                       "OP_ADD({0}) 没有声明算子：{0} 的构造函数必须把名字传给 OpDef", layout.op),
                    layout.tiling_function);
  }
  functions_ = record->second.functions;
  declaration_ = declaration_of(layout.op, record->second);
  if (functions_.tiling == nullptr) {
    // The open repositories give some operators a tiling function only for the 950.
    const auto socs = socs_of(declaration_.signature.families);
    const bool for_950 = std::ranges::any_of(socs, [](const Soc* soc) { return !soc->runs(); });
    throw NoVerdict(for_950 ? Reason::NotModelled : Reason::CompileError,
                    tr("{} has no tiling function for the chips that Tilewright models: nothing "
                       "calls SetTiling or IMPL_OP_OPTILING for it",
                       "{} 没有适用于 Tilewright 所建模芯片的 Tiling 函数：没有为它调用 SetTiling "
                       "或 IMPL_OP_OPTILING",
                       layout.op),
                    layout.tiling_function);
  }
  declaration_.structs = macro_structs_of(registry, layout.op);
}

void HostSide::make_room(const TilingRegistration& registration) {
  default_struct_ = registration.default_struct;
  capacity_ =
      std::max(capacity_for(declaration_.structs, registration), functions_.tiling_capacity);
  frame_->tiling_data.resize(capacity_ + kSpareBytes);
}

HostSide::~HostSide() = default;

std::vector<DType> HostSide::infer_types(const HostCall& call) {
  std::vector<DType> types(call.outputs.size(), DType::None);
  if (functions_.infer_type == nullptr) return types;
  host::Node& node = frame_->fill(declaration_, call);
  for (size_t i = 0; i < types.size(); ++i) node.outputs.at(i)->SetDataType(ge::DT_UNDEFINED);
  gert::InferDataTypeContext context(node);
  try {
    if (functions_.infer_type(&context) != ge::GRAPH_SUCCESS) return types;
  } catch (const std::exception&) {
    return types;
  }
  for (size_t i = 0; i < types.size(); ++i)
    types[i] = compile::dtype_of(node.outputs.at(i)->GetDataType());
  return types;
}

InferredShapes HostSide::infer_shapes(const HostCall& call) {
  std::vector<std::optional<Shape>> shapes(call.outputs.size());
  for (size_t i = 0; i < shapes.size(); ++i) {
    const auto source = declaration_.shape_sources[call.outputs[i].parameter];
    if (!source) continue;
    const auto input = std::ranges::lower_bound(call.inputs, *source, {}, &HostTensor::parameter);
    if (input != call.inputs.end() && input->parameter == *source) shapes[i] = input->shape;
  }
  if (functions_.infer_shape == nullptr) return {shapes};

  host::Node& node = frame_->fill(declaration_, call);
  traces = {.platform = platform_ascendc::PlatformAscendC(node.platform)};
  // Outputs start with rank 0, as on the device. The mark goes when the whole shape is assigned.
  constexpr size_t kMark = gert::Shape::kMaxDimNum - 1;
  for (size_t i = 0; i < shapes.size(); ++i)
    (node.outputs.at(i)->MutableOriginShape() = {})[kMark] = kUnset;
  gert::InferShapeContext context(node);
  try {
    if (functions_.infer_shape(&context) != ge::GRAPH_SUCCESS)
      return {shapes, true, logged_errors()};
  } catch (const std::exception&) {
    return {shapes, true, logged_errors()};
  }
  for (size_t i = 0; i < shapes.size(); ++i) {
    const gert::Shape& shape = node.outputs.at(i)->GetOriginShape();
    if (shape.IsScalar() && shape[kMark] != kUnset) shapes[i] = Shape{};
    if (auto dims = inferred(shape)) shapes[i] = std::move(dims);
  }
  return {shapes};
}

bool HostSide::parse_compile_info() {
  host::Node& node = frame_->node();
  if (functions_.tiling_parse == nullptr) return true;
  for (const auto& [chip, info] : frame_->compile_infos) {
    node.compile_info = info;
    if (std::memcmp(&chip, &node.platform->chip, sizeof chip) == 0) return true;
  }
  node.compile_info = functions_.new_compile_info();
  gert::TilingParseContext context(node);
  if (functions_.tiling_parse(&context) != ge::GRAPH_SUCCESS) return false;
  frame_->compile_infos.emplace_back(node.platform->chip, node.compile_info);
  return true;
}

Finding HostSide::at_tiling_function(Finding finding) const {
  return placed(std::move(finding), layout_.tiling_function);
}

TilingResult HostSide::tile(const HostCall& call) {
  host::Node& node = frame_->fill(declaration_, call);
  traces = {.platform = platform_ascendc::PlatformAscendC(node.platform)};
  // Until the call returns, any of the storage may be dirty.
  std::memset(frame_->tiling_data.data(), 0, std::exchange(frame_->tiling_data_used, capacity_));
  host::Decision decision{{frame_->tiling_data.data(), capacity_}};
  gert::TilingContext context(node, decision);
  TilingResult result;
  try {
    if (parse_compile_info() && functions_.tiling(&context) == ge::GRAPH_SUCCESS)
      return collect(call, decision);
    result.refusal = verbatim(logged_errors());
    if (decision.refused_bytes != 0) {
      result.findings.push_back(at_tiling_function(
          finding<Rule::TilingStructTooLarge>(Severity::Error, decision.refused_bytes, capacity_)));
    }
  } catch (const std::exception& error) {
    result.findings.push_back(at_tiling_function(finding<Rule::TilingThrows>(
        Severity::Error, phrase<PhraseId::ExceptionText>(to_utf8(error.what())))));
  } catch (const CallForOtherChip&) {
    throw;
  } catch (...) {
    result.findings.push_back(at_tiling_function(finding<Rule::TilingThrows>(Severity::Error, "")));
  }
  return result;
}

TilingResult HostSide::collect(const HostCall& call, const host::Decision& decision) {
  TilingResult result{Tiling{decision.block_dim, decision.key}, {}, std::move(traces.findings)};
  Tiling& tiling = *result.tiling;
  const size_t size = decision.data.GetDataSize();
  if (size > capacity_ && result.findings.empty()) {
    result.findings.push_back(
        at_tiling_function(finding<Rule::TilingDataTooLarge>(Severity::Error, size, capacity_)));
  }
  const std::byte* data = frame_->tiling_data.data();
  tiling.data.assign(data, data + std::min(size, capacity_));
  frame_->tiling_data_used = std::min(capacity_, tiling.data.size() + 256);
  for (size_t i = 0; i < decision.workspace_count; ++i) {
    const size_t room = INT64_MAX - tiling.workspace_bytes;
    tiling.workspace_bytes += static_cast<int64_t>(std::min(decision.workspaces[i], room));
  }
  tiling.zeroes_outputs = decision.need_atomic;
  const TilingStruct* layout = call.request.keep_tiling_fields ? struct_of(decision) : nullptr;
  if (layout != nullptr) tiling.fields = field_values(*layout, tiling.data);
  return result;
}

const TilingStruct* HostSide::struct_of(const host::Decision& decision) {
  std::string name(decision.plain_struct != nullptr ? last_name_in(decision.plain_struct) : "");
  if (name.empty()) {
    if (const TilingStruct* layout = declaration_.structs.for_key(decision.key)) return layout;
    if (default_struct_.empty()) return nullptr;
    name = default_struct_;
  }
  const size_t size = decision.data.GetDataSize();
  const auto [known, is_new] = plain_structs_.try_emplace({name, size});
  std::optional<TilingStruct>& layout = known->second;
  if (is_new) layout = plain_struct(layout_.host, name, size);
  return layout ? &*layout : nullptr;
}

void note_unsaved_tiling_data(size_t bytes, size_t capacity, Site site) {
  traces.findings.push_back(placed(
      finding<Rule::TilingDataNotSaved>(Severity::Error, bytes, capacity), {site.file, site.line}));
}

void answer_for_platform(const Soc& soc) {
  static fe::PlatFormInfos platform;
  platform.chip = chip_of(soc);
  traces.platform = platform_ascendc::PlatformAscendC(&platform);
}

std::optional<Location> take_host_fault() {
  const auto site = std::exchange(traces.fault, std::nullopt);
  if (!site) return {};
  return Location{site->file, site->line};
}

}  // namespace tilewright::hostapi

void tilewright::host::log_error(const char* format, ...) {
  char text[1024];
  va_list values;
  va_start(values, format);
  std::vsnprintf(text, sizeof text, format, values);
  va_end(values);
  hostapi::stop_recording_comparisons();
  if (hostapi::traces.errors.size() < hostapi::kMostErrors)
    hostapi::traces.errors.push_back(to_utf8(trim(text)));
}

void tilewright::entry::call_for_other_chip(const char* function) {
  throw CallForOtherChip{function};
}

void tilewright::entry::host_fault(bool division, Site site) {
  hostapi::traces.fault = site;
  std::raise(division ? SIGFPE : SIGILL);
  std::abort();
}

platform_ascendc::PlatformAscendC* platform_ascendc::PlatformAscendCManager::GetInstance(
    const char* /*soc*/) {
  auto& platform = tilewright::hostapi::traces.platform;
  return platform ? &*platform : nullptr;
}
