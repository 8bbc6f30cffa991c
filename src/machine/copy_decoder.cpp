#include "machine/copy_decoder.h"

#include <algorithm>

#include "base/chip_traits.h"
#include "base/round_up.h"
#include "machine/vector/lanes.h"
#include "machine/violate.h"

namespace tilewright::machine {
namespace {

using abi::CopyOp;
using abi::Space;

constexpr int64_t kMostRows = 4095;
constexpr int64_t kMostRowBytes = 2097151;

class CopyDecoder {
 public:
  CopyDecoder(Step& step, const Launch& launch, CopyRegisters& registers)
      : step_(step),
        call_(*step.instruction),
        soc_(launch.soc),
        registers_(registers),
        type_(call_.operands[0].type),
        size_(size_of(type_)) {
    for (const int index : {0, 1}) {
      const abi::Operand& operand = call_.operands[index];
      start_[index] = operand.address;
      if (operand.space != Space::Gm) continue;
      start_[index] -= reinterpret_cast<int64_t>(launch.regions[step.region].base);
      step.pipe = index == 0 ? Pipe::Store : Pipe::Load;
    }
  }

  void decode() {
    if (type_ == DType::BFloat16 && !soc_.has_bfloat16) {
      violate<Rule::CopyTypeNotOnChip>(step_, Severity::Error, soc_.name, type_);
    }
    const auto op = static_cast<CopyOp>(call_.op);
    if (op == CopyOp::Fill) return fill();
    if (op == CopyOp::SyncFlags) return sync_flags();
    if (step_.pipe == Pipe::Store && registers_.atomic != abi::Atomic::None) make_atomic();
    if (op == CopyOp::Blocks) return blocks();
    padded();
  }

 private:
  void fill() {
    step_.name = "InitGlobalMemory";
    step_.scalar_waits = true;
    step_.params.scalars[0] = call_.scalar;
    add(Flow::Lanes, start_[0], call_.count);
  }

  void sync_flags() {
    step_.name = "SyncAll";
    add(Flow::Junk, start_[0], call_.count, start_[1], call_.count);
  }

  void blocks() {
    step_.name = "DataCopy";
    if ((call_.count == 0 || call_.repeats == 0) && chip::kRefusesEmptyCopy[soc_.arch]) {
      violate<Rule::EmptyCopy>(step_, Severity::Warning, soc_.name, step_.name);
    }
    const int64_t bytes = call_.count / kBlockBytes * kBlockBytes;
    if (bytes != call_.count) {
      violate<Rule::CopyRoundedDown>(step_, Severity::Warning, call_.count / size_, call_.count,
                                     bytes / size_);
    }
    rows(bytes, bytes + call_.operands[0].stride, bytes + call_.operands[1].stride);
  }

  void padded() {
    step_.name = "DataCopyPad";
    if (!soc_.has_copy_pad) {
      return violate<Rule::CopyPadNotOnChip>(step_, Severity::Error, soc_.name);
    }
    if (size_ == 8 && !chip::kPadsCopiesOf64Bits[soc_.arch]) {
      violate<Rule::CopyPadTypeNotOnChip>(step_, Severity::Error, soc_.name);
    }
    const int64_t bytes = limited(call_.count, kMostRowBytes, "blockLen");
    if ((bytes & (size_ - 1)) != 0) {
      violate<Rule::ArgumentNotMultiple>(step_, Severity::Warning, step_.name, "blockLen", bytes,
                                         size_);
    }
    if (step_.pipe == Pipe::Load) return padded_load(bytes);
    rows(bytes, bytes + call_.operands[0].stride,
         round_up(bytes, kBlockBytes) + call_.operands[1].stride);
  }

  void padded_load(int64_t bytes) {
    const int64_t left = call_.copy.left_pad * size_;
    const int64_t right = call_.copy.right_pad * size_;
    const int64_t span = round_up(left + bytes + right, kBlockBytes);
    const int64_t dst_pitch = span + call_.operands[0].stride;
    const int64_t src_pitch = bytes + call_.operands[1].stride;
    // The pad value shares its register with SetPadValue.
    if (call_.copy.pads_with_value && registers_.pad_value) registers_.pad_value = call_.scalar;
    if (span == bytes || bytes == 0) return rows(bytes, dst_pitch, src_pitch);
    if (std::max(left, right) > kBlockBytes) {
      violate<Rule::PadTooLong>(step_, Severity::Warning, std::max(left, right));
    }
    const Flow pad = pad_flow(left + right != 0);
    const int64_t count = limited(call_.repeats, kMostRows, "blockCount");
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
    const bool with_value = call_.copy.pads_with_value;
    if (!with_value && registers_.pad_value) {
      step_.params.scalars[0] = *registers_.pad_value;
      return Flow::Lanes;
    }
    if (!has_pads) return Flow::Filler;
    step_.params.scalars[0] = call_.scalar;
    if (with_value && size_ == 8 && call_.scalar != 0) {
      violate<Rule::ArgumentOutOfRange>(step_, Severity::Error, step_.name, "paddingValue",
                                        call_.scalar, 0, 0);
    }
    return with_value ? Flow::Lanes : Flow::Junk;
  }

  void rows(int64_t bytes, int64_t dst_pitch, int64_t src_pitch) {
    const int64_t count = limited(call_.repeats, kMostRows, "blockCount");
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
    if (!contains(chip::kAtomicAddTypes[soc_.arch], type)) {
      violate<Rule::AtomicTypeNotOnChip>(step_, Severity::Error, soc_.name, type);
    }
  }

  /// A field of the instruction holds only the low bits of a larger number.
  int64_t limited(int64_t value, int64_t most, const char* field) {
    if (value <= most) return value;
    violate<Rule::CopyFieldOverflow>(step_, Severity::Warning, step_.name, field, value, most);
    return value & most;
  }

  Step& step_;
  const Instruction& call_;
  const Soc& soc_;
  CopyRegisters& registers_;
  DType type_;
  int64_t size_;
  std::array<int64_t, 2> start_{};
};

}  // namespace

void decode_copy(Step& step, const Launch& launch, CopyRegisters& registers) {
  CopyDecoder(step, launch, registers).decode();
}

}  // namespace tilewright::machine
