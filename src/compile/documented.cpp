#include "compile/documented.h"

#include <algorithm>
#include <vector>

#include "base/process.h"
#include "base/text.h"

namespace tilewright::compile {
namespace {

struct Names {
  ApiPart part;
  NameUse use;
  std::string_view names;
};

constexpr Names kDocumented[] = {
#define TW_NAMES(part, use, names) {ApiPart::part, NameUse::use, names},
#include "compile/documented_names.def"
#undef TW_NAMES
};

struct Feature {
  ApiPart part;
  std::string_view globs;
};

constexpr Feature kOutOfScope[] = {
    {ApiPart::Cube,
     "[Mm]atmul [Mm]atmul_* Matmul* *MatmulTiling TCubeTiling Mmad* LoadData* Fixpipe* Gemm* "
     "Conv[23]D* REGIST_MATMUL_OBJ CubeFormat CubeResGroupHandle KfcWorkspace catlass GroupBarrier "
     "tensor_api __cube__ __cbuf__ __c[abc]__"},
    {ApiPart::Communication, "[Hh]ccl* MC2 Mc2* shmem*"},
    {ApiPart::Simt, "Simt simt_api __simt_* threadIdx blockIdx asc_vf_call LAUNCH_BOUND"},
    {ApiPart::Registers, "MicroAPI Reg RegTensor MaskReg __simd_vf__ __VEC_SCOPE__ VF_CALL atvoss"},
    {ApiPart::AiCpu, "AICPU HostCPU aicpu* __aicpu__"},
    {ApiPart::AclLibraries,
     "aclrtc* acl_rt_compile aclrtBin* aclrtFuncHandle aclrtLaunchKernel* aclrtKernelArgs* aclmdl* "
     "aclgrph* aclprof* acl_prof aclopCompile* aclCreateTensor aclTensor ge_api"},
};

constexpr std::string_view kDocumentedHeaders =
    "acl/* c_api/* lib/* register/* tiling/* tikicpulib.h utils/debug/* utils/log/*";

}  // namespace

Prose name_of(ApiPart part) {
  switch (part) {
    case ApiPart::Cube:
      return tr("the Cube unit and Matmul", "矩阵计算（Cube 单元与 Matmul）");
    case ApiPart::Communication:
      return tr("communication between devices", "设备间通信");
    case ApiPart::Simt:
      return tr("SIMT", "单指令多线程（SIMT）编程");
    case ApiPart::Registers:
      return tr("the 950's register API", "昇腾 950 的 Reg 矢量计算接口");
    case ApiPart::AiCpu:
      return tr("the AI CPU", "运行在 AI CPU 上的功能");
    case ApiPart::AclLibraries:
      return tr("ACL's graphs, binaries and libraries", "ACL 的图、二进制加载和算子库接口");
    case ApiPart::Vector:
      break;
  }
  return tr("the vector API", "矢量计算接口");
}

std::optional<ApiPart> documented_in(std::string_view name, NameUse use) {
  for (const Names& row : kDocumented) {
    // A name that is free may be a member too.
    if (use == NameUse::Free && row.use != use) continue;
    if (std::ranges::count(split_words(row.names), name) != 0) return row.part;
  }
  return {};
}

std::optional<ApiPart> out_of_scope(std::string_view name) {
  for (const Feature& feature : kOutOfScope) {
    if (matches_glob(feature.globs, name)) return feature.part;
  }
  return {};
}

bool is_documented_header(std::string_view path) { return matches_glob(kDocumentedHeaders, path); }

std::string nearest_documented(std::string_view name, NameUse use) {
  const auto* row = std::ranges::find_if(
      kDocumented, [&](const Names& one) { return one.part == ApiPart::Vector && one.use == use; });
  std::vector<std::string> names = split_words(row->names);
  // A short name is part of many long ones, and no slip for them.
  std::erase_if(names, [&](const std::string& one) { return one.size() > name.size() + 2; });
  const std::string* nearest = nearest_name(name, names);
  return nearest != nullptr && *nearest != name ? *nearest : "";
}

}  // namespace tilewright::compile
