// The functions that a host program's rewritten code calls: tilewright_abi/program.h.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/rule_table.h"
#include "base/rules.h"
#include "base/text.h"
#include "machine/core.h"
#include "machine/finding_log.h"
#include "runtime/call.h"

namespace tilewright::runtime {
namespace {

struct Configuration {
  abi::LaunchForm form = abi::LaunchForm::Stream;
  int64_t blocks = 0;
  void* stream = nullptr;
  Site site{};
  std::byte* workspace = nullptr;
};

thread_local std::optional<Configuration> next_launch;
thread_local uint64_t next_tiling_key = 0;

/// False if a pointer among them must not reach the kernel.
bool check_pointers(Device& device, const KernelCall& call, abi::LaunchForm form) {
  const std::vector<std::string_view> names = split(call.kernel.parameters, ' ');
  for (size_t index = 0; index < call.arguments.size(); ++index) {
    const void* pointer = pointer_in(call.arguments[index]);
    if (pointer == nullptr) continue;
    Allocation* allocation = device.find(pointer);
    if (allocation != nullptr && allocation->freed_at) {
      return device.stop_at(Device::use_after_free(call.kernel.name, *allocation), call.work.site);
    }
    if (allocation != nullptr && allocation->memory != Memory::Host) {
      if (allocation->dtype == DType::None) allocation->dtype = call.arguments[index].type;
      continue;
    }
    // In the CPU mode a kernel can read the host's memory, and the launch for the chip is another.
    const bool on_chip = form == abi::LaunchForm::Stream;
    Finding found = finding<Rule::HostPointerToKernel>(
        on_chip ? Severity::Error : Severity::Warning, names[std::min(index, names.size() - 1)],
        call.kernel.name);
    if (on_chip) return device.stop_at(std::move(found), call.work.site);
    device.report(machine::placed(std::move(found), call.work.site));
  }
  return true;
}

bool start_launch(Device& device, KernelCall& call, const std::optional<Configuration>& given) {
  constexpr int64_t kMostBlocks = 65535;
  if (!given) {
    return device.stop_at(finding<Rule::KernelCalledDirectly>(Severity::Error, call.kernel.name),
                          call.kernel.site);
  }
  const Site site = given->site.file != nullptr ? given->site : call.kernel.site;
  if (given->form == abi::LaunchForm::Threads) {
    device.stop(Status::NotModelled,
                text_of(phrase<PhraseId::FeatureNotModelled>(machine::location_of(site),
                                                             phrase<PhraseId::LaunchOfThreads>())));
    return false;
  }
  if (given->blocks < 1 || given->blocks > kMostBlocks) {
    Finding found = finding<Rule::BlockDimOutOfRange>(Severity::Error, given->blocks, kMostBlocks);
    if (given->blocks == 0) found.own_hint = phrase<PhraseId::UseOneCore>();
    return device.stop_at(std::move(found), site);
  }
  const std::optional<int> stream = stream_number(device, call.kernel.name, given->stream);
  if (!stream) {
    device.stop(Status::Stopped);
    return false;
  }
  call.work = device.streams.add(given->form == abi::LaunchForm::Cpu ? kHost : *stream, site);
  call.blocks = given->blocks;
  call.workspace = given->workspace;
  if (!check_pointers(device, call, given->form)) return false;
  device.launches.push_back({call.kernel.name, machine::location_of(site), call.blocks});
  Runtime& runtime = Runtime::instance();
  runtime.host.hand_over([&] { runtime.client->launch(call); });
  return true;
}

}  // namespace

const void* pointer_in(const abi::Value& argument) {
  if (argument.form != abi::Value::Form::Pointer) return nullptr;
  return *static_cast<const void* const*>(argument.address);
}

}  // namespace tilewright::runtime

namespace runtime = tilewright::runtime;

void tw_called_at(tilewright::Site site, const char* variable) {
  runtime::call_site = {site, variable};
}

void tw_configure(tilewright::abi::LaunchForm form, int64_t blocks, void* stream) {
  runtime::next_launch = {form, blocks, stream, runtime::call_site.site};
}

void tw_set_tiling_key(uint64_t key) { runtime::next_tiling_key = key; }

int64_t tw_take_workspace(const void* workspace) {
  auto& launch = runtime::next_launch;
  if (!launch || workspace == nullptr) return 0;
  launch->workspace = static_cast<std::byte*>(const_cast<void*>(workspace));
  const bool on_chip = launch->form == tilewright::abi::LaunchForm::Stream;
  return on_chip ? runtime::Runtime::instance().device.soc.workspace_offset : 0;
}

void tw_launch(const tilewright::abi::Function* kernel, const tilewright::abi::Value* arguments,
               size_t count, void (*body)(const void* closure), const void* closure) {
  // One kernel calls another as a plain function.
  if (tw_in_kernel()) return body(closure);
  runtime::KernelCall call{.kernel = *kernel,
                           .arguments = {arguments, count},
                           .tiling_key = runtime::next_tiling_key,
                           .body = [=] { body(closure); }};
  const auto given = std::exchange(runtime::next_launch, {});
  runtime::guarded_call(
      [&](runtime::Device& device) { return runtime::start_launch(device, call, given); });
}

void tw_enter_run_kernel(const tilewright::abi::Function* function,
                         const tilewright::abi::Value* arguments, size_t count) {
  runtime::guarded_call([&](runtime::Device& /*device*/) {
    runtime::Runtime::instance().client->enter_run_kernel(*function, {arguments, count});
    return true;
  });
}

/// The device's compiler gives each array one place, however often its function is called.
uint8_t* tw_ub_array(uint32_t bytes, int rank, tilewright::Site site) {
  const auto& buffers = tilewright::machine::Core::current().buffers;
  for (size_t id = 1; id < buffers.size(); ++id) {
    const tilewright::machine::Buffer& buffer = buffers[id];
    if (buffer.released || !tilewright::sanitize::same_line(buffer.site, site) || rank-- > 0 ||
        buffer.bytes < bytes) {
      continue;
    }
    return tw_ub_pointer({buffer.offset, bytes, static_cast<tilewright::abi::BufferId>(id)}, site);
  }
  return tw_ub_pointer(tw_init_buffer(0, bytes, site), site);
}

void tw_host_fault(bool division, tilewright::Site site) {
  runtime::Runtime::instance().host_fault = site;
  std::raise(division ? SIGFPE : SIGILL);
  std::abort();
}

/// The program is linked so that its calls of `exit` come here, and leave the worker alive.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[noreturn]] TILEWRIGHT_EXPORT void __wrap_exit(int status) {
  if (tw_in_kernel()) std::abort();
  runtime::Runtime::instance().exit_status = status;
  runtime::Runtime::instance().host.abandon();
}
