// The files of a generated project, each written from the same description.
#pragma once

#include <string>

#include "generate/layout.h"
#include "generate/names.h"
#include "generate/schedule.h"

namespace tilewright::generate {

struct Description {
  const OperatorName& name;
  const Formula& formula;
  const Target& target;
  Schedule schedule;

  [[nodiscard]] bool uses_rows() const { return generate::uses_rows(formula, target); }
  [[nodiscard]] bool has_scratch() const { return !schedule.library_calls.empty(); }
  /// Whether cores may share a line. The 310B has one core, and no SyncAll.
  [[nodiscard]] bool shares_lines() const { return formula.reduces() && target.has_910b(); }
  [[nodiscard]] Lines tensors() const { return formula.inputs + Lines{formula.output}; }
  [[nodiscard]] Lines temporaries() const;
  /// `Op`, `op`, `OP`, `y`, `Y` and `formula`, which any template may use.
  [[nodiscard]] Values names() const;
};

std::string tiling_header(const Description& op);
std::string host_source(const Description& op);
std::string kernel_source(const Description& op);
std::string reference_source(const Description& op);

/// How msopgen and the host API spell a type: "fp16" and "ge::DT_FLOAT16".
struct TypeNames {
  std::string json;
  std::string host;
};
TypeNames names_of(DType dtype);

}  // namespace tilewright::generate
