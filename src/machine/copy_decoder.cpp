#include "machine/copy_decoder.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "machine/mapping.h"
#include "machine/vector/lanes.h"

namespace tilewright::machine {
namespace {

using abi::CopyOp;
using abi::Space;

constexpr int64_t kMostRows = 4095;
constexpr int64_t kMostRowBytes = 2097151;

class CopyDecoder {
 public:
  CopyDecoder(Step& step, const Launch& launch, const CopyRegisters& registers)
      : step_(step),
        copy_(*step.instruction),
        soc_(launch.soc),
        registers_(registers),
        type_(copy_.operands[0].type),
        size_(size_of(type_)) {
    for (const int index : {0, 1}) {
      const abi::Operand& operand = copy_.operands[index];
      start_[index] = operand.address;
      if (operand.space != Space::Gm) continue;
      start_[index] -= reinterpret_cast<int64_t>(launch.regions[step.region].base);
      step.pipe = index == 0 ? Pipe::Store : Pipe::Load;
    }
  }

  void decode() {
    if (type_ == DType::BFloat16 && !soc_.has_bfloat16) {
      unsupported(fmt::format("{} cannot copy bfloat16", soc_.name), "");
    }
    const auto op = static_cast<CopyOp>(copy_.op);
    if (op == CopyOp::Fill) return fill();
    if (step_.pipe == Pipe::Store && registers_.atomic != abi::Atomic::None) make_atomic();
    if (op == CopyOp::Blocks) return blocks();
    padded();
  }

 private:
  void fill() {
    step_.name = "InitGlobalMemory";
    step_.scalar_waits = true;
    step_.params.scalars[0] = copy_.scalars[0];
    add(Flow::Lanes, start_[0], copy_.count);
  }

  void blocks() {
    step_.name = "DataCopy";
    const int64_t bytes = copy_.count / kBlockBytes * kBlockBytes;
    if (bytes != copy_.count) {
      truncated(fmt::format("DataCopy is asked for {} ({} bytes), but moves {}",
                            count_of(copy_.count / size_, "element"), copy_.count, bytes / size_),
                "DataCopy rounds down to whole 32-byte blocks; DataCopyPad moves any length");
    }
    rows(bytes, bytes + copy_.operands[0].stride, bytes + copy_.operands[1].stride);
  }

  void padded() {
    step_.name = "DataCopyPad";
    if (!soc_.has_copy_pad) {
      return unsupported(fmt::format("{} has no DataCopyPad: the call moves nothing", soc_.name),
                         "copy whole 32-byte blocks with DataCopy on this chip");
    }
    if (soc_.arch == Arch::A310B && size_ == 8) {
      unsupported(fmt::format("{} has no DataCopyPad of 64-bit types", soc_.name), "");
    }
    const int64_t bytes = limited(copy_.count, kMostRowBytes, "blockLen");
    if (step_.pipe == Pipe::Load) return padded_load(bytes);
    rows(bytes, bytes + copy_.operands[0].stride,
         round_up(bytes, kBlockBytes) + copy_.operands[1].stride);
  }

  void padded_load(int64_t bytes) {
    const auto left = static_cast<int64_t>(copy_.mask[0]) * size_;
    const auto right = static_cast<int64_t>(copy_.mask[1]) * size_;
    const int64_t span = round_up(left + bytes + right, kBlockBytes);
    const int64_t dst_pitch = span + copy_.operands[0].stride;
    const int64_t src_pitch = bytes + copy_.operands[1].stride;
    if (span == bytes || bytes == 0) return rows(bytes, dst_pitch, src_pitch);
    if (std::max(left, right) > kBlockBytes) {
      step_.breaches.push_back(
          {Kind::UnsupportedOnSoc, Severity::Warning,
           fmt::format("DataCopyPad pads a row with {} bytes, but a pad holds at most 32",
                       std::max(left, right)),
           "leftPadding and rightPadding count elements; fill the rest with Duplicate"});
    }
    const Flow pad = pad_flow(left + right != 0);
    const int64_t count = limited(copy_.repeats, kMostRows, "blockCount");
    for (int64_t row = 0; row < count; ++row) {
      const int64_t dst = start_[0] + row * dst_pitch;
      const int64_t src = start_[1] + row * src_pitch;
      add(pad, dst, left);
      add(Flow::Lanes, dst + left, bytes, src, bytes);
      const int64_t rest = span - left - bytes;
      if (pad == Flow::Filler) {
        add(pad, dst + bytes, rest, src, std::min(size_, bytes));
      } else {
        add(pad, dst + left + bytes, rest);
      }
    }
  }

  Flow pad_flow(bool has_pads) {
    const bool with_value = (copy_.mode & abi::kCopyPadsWithValue) != 0;
    if (!with_value && registers_.pad_value) {
      step_.params.scalars[0] = *registers_.pad_value;
      return Flow::Lanes;
    }
    if (!has_pads) return Flow::Filler;
    step_.params.scalars[0] = copy_.scalars[0];
    return with_value ? Flow::Lanes : Flow::Junk;
  }

  void rows(int64_t bytes, int64_t dst_pitch, int64_t src_pitch) {
    const int64_t count = limited(copy_.repeats, kMostRows, "blockCount");
    if (count == 1 || (dst_pitch == bytes && src_pitch == bytes)) {
      return add(Flow::Lanes, start_[0], count * bytes, start_[1], count * bytes);
    }
    for (int64_t row = 0; row < count; ++row) {
      add(Flow::Lanes, start_[0] + row * dst_pitch, bytes, start_[1] + row * src_pitch, bytes);
    }
  }

  void add(Flow flow, int64_t dst, int64_t bytes, int64_t src = 0, int64_t src_bytes = 0) {
    if (bytes <= 0) return;
    Run& run = append_run(step_, flow, bytes, {dst, bytes, 0, 8, 0});
    run.source_count = src_bytes > 0 ? 1 : 0;
    run.sources[0] = {src, src_bytes, 1, 8, 0};
  }

  void make_atomic() {
    step_.atomic = registers_.atomic;
    const DType type = registers_.atomic_type == DType::None ? type_ : registers_.atomic_type;
    step_.params.mode = static_cast<uint32_t>(type);
    if (!has_atomics_of(type)) {
      unsupported(fmt::format("{} has no atomic copy of {}", soc_.name, name_of(type)), "");
    }
  }

  [[nodiscard]] bool has_atomics_of(DType type) const {
    switch (type) {
      case DType::Float32:
        return true;
      case DType::Float16:
      case DType::Int16:
        return soc_.arch >= Arch::A310P;
      case DType::Int32:
        return soc_.arch >= Arch::A310B;
      case DType::Int8:
      case DType::BFloat16:
        return soc_.arch >= Arch::A2;
      default:
        return false;
    }
  }

  /// A field of the instruction holds only the low bits of a larger number.
  int64_t limited(int64_t value, int64_t most, const char* field) {
    if (value <= most) return value;
    truncated(fmt::format("{} is given a {} of {}, but the field holds at most {}", step_.name,
                          field, value, most),
              "split the copy into several");
    return value & most;
  }

  void truncated(std::string message, const char* hint) {
    step_.breaches.push_back(
        {Kind::TruncatedOperation, Severity::Warning, std::move(message), hint});
  }

  void unsupported(std::string message, const char* hint) {
    step_.breaches.push_back({Kind::UnsupportedOnSoc, Severity::Error, std::move(message), hint});
  }

  Step& step_;
  const Instruction& copy_;
  const Soc& soc_;
  const CopyRegisters& registers_;
  DType type_;
  int64_t size_;
  std::array<int64_t, 2> start_{};
};

}  // namespace

void decode_copy(Step& step, const Launch& launch, const CopyRegisters& registers) {
  CopyDecoder(step, launch, registers).decode();
}

}  // namespace tilewright::machine
