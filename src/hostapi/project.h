// An operator project, compiled and loaded into this process. Only a worker makes one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/case.h"
#include "base/location.h"
#include "base/outcome.h"
#include "base/signature.h"
#include "base/soc.h"
#include "base/source_view.h"

namespace tilewright {

/// Calls the kernel with one pointer for each declared input and output (null for an absent one),
/// then the workspace and the tiling data. A dynamic parameter's pointer leads to a tensor list.
using KernelEntry = void (*)(uint8_t* const* arguments);

/// What the host side sees of one tensor.
struct HostTensor {
  int parameter = 0;
  DType dtype = DType::None;
  Shape shape;
  const std::byte* data = nullptr;  ///< For an input whose value the host reads.
};

struct HostCall {
  const Soc& soc;
  const Case& request;
  std::span<const HostTensor> inputs;
  std::span<const HostTensor> outputs;
};

struct InferredShapes {
  std::vector<std::optional<Shape>>
      shapes;  ///< Absent where InferShape is missing, fails or is unsure.
  bool failed = false;
  std::string log;  ///< The errors that it logged.
};

struct TilingResult {
  std::optional<Tiling> tiling;   ///< Absent if the tiling function refused.
  Prose refusal;                  ///< The errors that it logged.
  std::vector<Finding> findings;  ///< Such as tiling data that does not fit.
};

/// Throws NoVerdict if the operator does not build, and BadInput if the folder is no operator.
/// `infer_shapes` and `tile` run the user's code, which a signal handler may jump out of: they hold
/// no lock meanwhile, and leave nothing that the next call depends on.
/// Thrown out of the host side. It is no std::exception, so that the operator does not catch it.
struct CallForOtherChip {
  const char* function;
};

class Project {
 public:
  explicit Project(const ProjectOptions& options);
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  ~Project();

  [[nodiscard]] const Signature& signature() const;

  InferredShapes infer_shapes(const HostCall& call);

  /// For each output. None where InferDataType is missing or fails.
  std::vector<DType> infer_types(const HostCall& call);

  TilingResult tile(const HostCall& call);

  /// As Runner::prepare.
  std::vector<uint64_t> prepare(std::span<const Variant> variants);

  /// As Runner::sources, given at most one variant.
  SourceViews sources(std::span<const Variant> variants);

  /// Builds the kernel on first use. Null if a template kernel has no instance for the key.
  KernelEntry kernel(const Soc& soc, int combination, uint64_t tiling_key);

  /// What the device's compiler would reject in the kernel that was last asked for.
  [[nodiscard]] std::span<const Finding> rejections() const;

  /// Whether the device's compiler would order the kernel's pipes.
  bool auto_sync(const Soc& soc);

  /// Of the host side, and of the kernels that were built so far.
  [[nodiscard]] Compilers compilers() const;

  /// Where the kernel and the tiling function are defined, for findings that have no better line.
  [[nodiscard]] Location kernel_position() const;
  [[nodiscard]] Location tiling_position() const;

  /// The innermost line of the user's own source among these code addresses, innermost first.
  std::optional<Location> locate(std::span<void* const> frames);

  /// The paths of the user's own source files.
  [[nodiscard]] std::span<const std::string> own_files() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tilewright
