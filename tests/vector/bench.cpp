// The kernel around the calls under test.
#include "vector/bench.h"

#include "sanitize/test_bed.h"

namespace tilewright::vector_test {

Result run(const Memory& memory, const std::function<void(const Ub& ub)>& calls, const char* soc) {
  sanitize::TestBed bed;
  bed.platform.soc = soc;
  bed.inputs = {{DType::UInt8, {kKnownBytes}, memory.bytes}};
  bed.outputs = {{DType::UInt8, {kKnownBytes}}};
  Result result;
  result.outcome = bed.run([&](uint8_t* const* arguments) {
    using namespace AscendC;
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 2 * kKnownBytes);
    GlobalTensor<uint8_t> in;
    GlobalTensor<uint8_t> out;
    in.SetGlobalBuffer(arguments[0]);
    out.SetGlobalBuffer(arguments[1]);
    const Ub ub{buffer.Get<uint8_t>()};
    DataCopy(ub.bytes, in, kKnownBytes);
    PipeBarrier<PIPE_ALL>();
    calls(ub);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, ub.bytes, kKnownBytes);
  });
  result.bytes = result.outcome.tensors.back().tensor.data;
  result.bytes.resize(kKnownBytes);
  for (const Finding& finding : result.outcome.findings) {
    result.findings += std::string(result.findings.empty() ? "" : ", ")
                           .append(name_of(finding.severity))
                           .append(" ")
                           .append(name_of(finding.kind));
  }
  return result;
}

}  // namespace tilewright::vector_test
