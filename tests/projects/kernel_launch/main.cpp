// A kernel-launch project, with a half for the chip and a half for the CPU mode.
#include <fstream>

#include "shift.h"
#include "tiling/platform/platform_ascendc.h"
#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void shift(GM_ADDR, GM_ADDR, Shift, uint32_t, GM_ADDR);
#else
#include "acl/acl.h"
#include "aclrtlaunch_shift.h"
#endif

int main(int argc, char** argv) {
  constexpr size_t kBytes = 16 * sizeof(int32_t);
  const uint32_t count = argc > 1 ? atoi(argv[1]) : 16;
  Shift by{AMOUNT};
  const size_t room =
      platform_ascendc::PlatformAscendCManager::GetInstance()->GetLibApiWorkSpaceSize() + kBytes;
  std::ifstream input("./input/x.bin");
  std::ofstream output("./output/y.bin");
#ifdef ASCENDC_CPU_DEBUG
  char* x = (char*)AscendC::GmAlloc(kBytes);
  char* y = (char*)AscendC::GmAlloc(kBytes);
  char* workspace = (char*)AscendC::GmAlloc(room);
  input.read(x, kBytes);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(shift, 1, (uint8_t*)x, (uint8_t*)y, by, count, (uint8_t*)workspace);
  output.write(y, kBytes);
  AscendC::GmFree(y);
#else
  char values[kBytes];
  void *x, *y, *workspace;
  aclrtMalloc(&x, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&workspace, room, ACL_MEM_MALLOC_HUGE_FIRST);
  input.read(values, kBytes);
  aclrtMemcpy(x, kBytes, values, kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  ACLRT_LAUNCH_KERNEL(shift)(1, nullptr, x, y, &by, count, workspace);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(values, kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  output.write(values, kBytes);
#endif
  return input ? 0 : 2;
}
