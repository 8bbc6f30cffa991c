// Whatever can run an operator's cases: the pool of workers, or a test's stand-in for it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/case.h"
#include "base/outcome.h"
#include "base/signature.h"

namespace tilewright {

class Executor {
 public:
  virtual ~Executor() = default;

  [[nodiscard]] virtual const Signature& signature() const = 0;

  /// Builds and loads these kernels. A case builds its own kernel if none was prepared. Returns the
  /// tiling keys that they have code for, as far as their source tells. Throws NoVerdict if one
  /// does not build.
  virtual std::vector<uint64_t> prepare(std::span<const Variant> variants) = 0;

  /// The outcomes are in the order of the cases. A case that hangs or kills its worker ends the
  /// batch, and later ones are Status::NotRun.
  virtual std::vector<Outcome> run_all(std::span<const Case> cases) = 0;
};

}  // namespace tilewright
