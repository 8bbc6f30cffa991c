// The vendor spreads its API over hundreds of headers, which move between releases. Ours are few.
#include "base/file.h"
#include "base/installation.h"
#include "base/text.h"
#include "compile/sources.h"

namespace tilewright::compile {
namespace {

struct Alias {
  std::string_view patterns;  ///< Globs, apart by spaces. `*` also matches `/`.
  const char* header;
};

// The first match counts.
constexpr Alias kHostAliases[] = {
    {"*template_argument.h", "ascendc/host_api/tiling/template_argument.h"},
    {"*log/log.h *op_log.h *ops_log.h *ops_error.h *err_msg.h *error_manager.h *ascendc_log.h "
     "*log/error_code.h *slog.h *dlog_pub.h *alog_pub.h",
     "log/log.h"},
    {"*graph/operator_reg.h", "graph/operator_reg.h"},
    {"*math_util.h", "util/math_util.h"},
    {"*util/fp16.h *util/bfloat16.h", "util/fp16.h"},
    {"*platform_util.h", "util/platform_util.h"},
    {"*shape_util.h *const_util.h *infershape_*_util.h", "util/shape_util.h"},
    {"tiling/tiling_base.h tiling/tiling_templates_registry.h tiling/tiling_type.h",
     "tiling/tiling_base.h"},
    {"*tiling_base.h *tiling_base_class.h *tiling_templates_registry.h op_host/tiling_key.h",
     "op_host/tiling_base.h"},
    {"*tiling_util.h *tiling_base_util.h", "op_host/tiling_util.h"},
    {"*runtime_util.h *runtime2_util.h *op_util.h *error_util.h",
     "tilewright_host/older_helpers.h"},
    {"*tiling_api.h lib/*_tiling*.h adv_api/*_tiling*.h tiling/*/*_tiling*.h",
     "tiling/tiling_api.h"},
    {"register/* exe_graph/* runtime/* graph/* platform/* *platform_ascendc.h",
     "tilewright_host/prelude.h"},
};

constexpr Alias kKernelAliases[] = {
    {"*template_argument.h", "ascendc/host_api/tiling/template_argument.h"},
    {"*op_kernel/platform_util.h", "op_kernel/platform_util.h"},
    {"*op_kernel/math_util.h", "util/math_util.h"},
    {"kernel_operator*.h kernel_*_intf.h kernel_utils*.h kernel_type*.h kernel_log.h "
     "kernel_common.h "
     "kernel_tensor.h kernel_tpipe.h kernel_event.h kernel_macros.h kernel_struct_*.h "
     "kernel_tiling.h "
     "adv_api/* basic_api/* highlevel_api/* lib/* impl/* utils/std/* register/*",
     "tilewright_entry/prelude.h"},
};

// A program also takes the names of both sides.
constexpr Alias kProgramAliases[] = {
    {"acl/acl_base*.h acl/acl_rt.h acl.h acl/error_codes/*", "acl/acl.h"},
    {"c_api/asc_simd.h c_api/vector_* c_api/sync/* c_api/sys_var/* c_api/misc/*",
     "c_api/asc_simd.h"},
    {"*platform_ascendc.h", "tiling/platform/platform_ascendc.h"},
    {"aclrtlaunch_*.h cpu_debug_launch.h *tikicpulib.h utils/debug/asc_printf.h "
     "utils/debug/asc_assert.h cassert assert.h",
     "tilewright_program/prelude.h"},
};

std::string alias_in(std::span<const Alias> aliases, const std::string& name) {
  for (const Alias& alias : aliases) {
    if (matches_glob(alias.patterns, name)) return alias.header;
  }
  return "";
}

std::string program_alias(const std::string& name) {
  std::string header = alias_in(kProgramAliases, name);
  if (header.empty()) header = alias_in(kHostAliases, name);
  if (header.empty()) header = alias_in(kKernelAliases, name);
  if (header == prelude_of(Side::Host)) return "register/op_def_registry.h";
  return header == prelude_of(Side::Kernel) ? prelude_of(Side::Program) : header;
}

}  // namespace

std::string prelude_of(Side side) {
  return side == Side::Host     ? "tilewright_host/prelude.h"
         : side == Side::Kernel ? "tilewright_entry/prelude.h"
                                : "tilewright_program/prelude.h";
}

std::string our_header(std::string_view name, Side side) {
  std::string header(name);
  const bool host_only = side == Side::Kernel && name.starts_with("register/");
  if (!host_only && !name.starts_with('.') && is_file(ascendc_headers().string() + '/' + header))
    return header;
  if (side == Side::Program) return program_alias(header);
  return side == Side::Host ? alias_in(kHostAliases, header) : alias_in(kKernelAliases, header);
}

}  // namespace tilewright::compile
