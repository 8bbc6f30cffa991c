// The messages between a front end and its worker.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/case.h"
#include "base/error.h"
#include "base/fields.h"
#include "base/outcome.h"
#include "base/process.h"
#include "base/source_view.h"

namespace tilewright {

/// The descriptor on which a worker finds its channel.
constexpr int kWorkerDescriptor = kChannelDescriptor;

/// The first request opens the project. Each later one has variants to prepare, or cases to run.
struct Request {
  std::optional<ProjectOptions> project;
  std::vector<Variant> variants;
  std::vector<Case> cases;
  /// Asks for Reply::sources, with the macros of the first variant, which is then not built.
  bool wants_sources = false;
  uint32_t coverage_round = 0;  ///< Tells one check's coverage from the next one's. 0 is none.

  TILEWRIGHT_FIELDS(project, variants, cases, coverage_round, wants_sources)
};

struct Reply {
  std::optional<Failure> failure;  ///< If so, the rest is empty.
  Signature signature;
  std::shared_ptr<SourceSnapshot> snapshot;  ///< If the project was opened without one.
  Compilers compilers;
  std::vector<uint64_t> tiling_keys;
  std::vector<Outcome> outcomes;  ///< Fewer than the cases, if the worker retires.
  bool retires = false;           ///< The last case left the worker unfit for more.
  bool hung = false;              ///< The last case was stopped by the clock.
  SourceViews sources;

  TILEWRIGHT_FIELDS(failure, signature, snapshot, compilers, tiling_keys, outcomes, retires, hung,
                    sources)
};

/// A request as a file holds it, for a worker that a debugger starts.
std::string to_bytes(const Request& request);
Request request_from_bytes(const std::string& bytes);

/// One end of a stream socket, which it owns. Calls return false once the other end has gone.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  [[nodiscard]] bool send(const Request& request) const;
  [[nodiscard]] bool send(const Reply& reply) const;
  bool receive(Request& request) const;
  bool receive(Reply& reply) const;

 private:
  int descriptor_;
};

}  // namespace tilewright
