// From a case's outcome to what the user is told.
#include "cases/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/seeded_values.h"
#include "base/text.h"
#include "cases/attribute.h"
#include "cases/type_combinations.h"

namespace tilewright {
namespace {

/// Up to here a case is reproduced with data, even if it ran without.
constexpr int64_t kMostElementsWithData = int64_t{1} << 26;

class CommandLine {
 public:
  CommandLine(const CaseMaker& maker, const Case& one)
      : settings_(maker.settings()), signature_(maker.signature()), case_(one) {}

  std::string write(std::string_view command) {
    // A program may have been named by one of its files.
    const bool as_given = !settings_.project.sources.empty() && settings_.flags.contains("DIR");
    const std::string& dir = as_given ? settings_.flags.at("DIR").back() : settings_.project.dir;
    text_ = fmt::format("tilewright {} {}{}", command, dir.starts_with('-') ? "./" : "",
                        shell_quote(dir));
    repeat("--op");
    repeat("-I");
    repeat("--auto-sync");
    repeat("-D");
    if (settings_.flags.contains("--no-scripts")) text_ += " --no-scripts";
    add_shapes();
    for (const auto& [name, type] : dtypes_naming(signature_, case_.combination)) {
      add("--dtype", name, name_of(type));
    }
    add_platform();
    add_attributes();
    add_values();

    if (case_.values != Values::Usual || settings_.values)
      add("--values", "", name_of(case_.values));
    repeat("--input");
    repeat("--rtol");
    repeat("--atol");
    repeat("--silence");
    if (command == "run" && is_too_large()) text_ += " --no-data";
    return text_;
  }

 private:
  void add(std::string_view flag, std::string_view name, std::string_view value) {
    const std::string word = fmt::format("{}{}{}", name, name.empty() ? "" : "=", value);
    text_ += fmt::format(" {} {}", flag, shell_quote(word));
  }

  void repeat(const std::string& flag) {
    const auto found = settings_.flags.find(flag);
    if (found == settings_.flags.end()) return;
    for (const std::string& value : found->second) add(flag, "", value);
  }

  /// Whether an unnamed --shape says all there is to say of the inputs.
  [[nodiscard]] bool inputs_are_alike() const {
    const auto is_named = [](const auto& shape) { return !shape.name.empty(); };
    const auto is_plain = [&](const Argument& input) {
      return signature_.inputs[input.parameter].presence == Presence::Required &&
             input.shape == case_.inputs.front().shape;
    };
    return !case_.inputs.empty() && std::ranges::all_of(case_.inputs, is_plain) &&
           std::ranges::none_of(settings_.declared_shapes, is_named);
  }

  void add_shapes() {
    const bool alike = inputs_are_alike();
    if (alike) add("--shape", "", to_text(case_.inputs.front().shape.value()));
    for (const Argument& input : case_.inputs) {
      if (!alike)
        add("--shape", signature_.inputs[input.parameter].name, to_text(input.shape.value()));
    }
    for (const Argument& output : case_.outputs) {
      const std::string& name = signature_.outputs[output.parameter].name;
      const bool said = !alike && std::ranges::count(signature_.inputs, name, &Parameter::name) > 0;
      if (output.shape && !said) add("--shape", name, to_text(*output.shape));
    }
  }

  void add_platform() {
    const Platform& platform = case_.platform;
    const Soc soc = platform.resolve();
    add("--soc", "", soc.name);
    if (platform.cores != 0 || settings_.cores != 0) add("--cores", "", std::to_string(soc.cores));
    if (platform.ub_bytes != 0 || settings_.ub_bytes != 0) {
      add("--ub-bytes", "", std::to_string(soc.ub_bytes));
    }
  }

  void add_attributes() {
    for (size_t i = 0; i < case_.attributes.size(); ++i) {
      const Attribute& attribute = signature_.attributes[i];
      if (settings_.attributes.contains(attribute.name) || case_.attributes[i] != attribute.value) {
        add("--attr", attribute.name, to_text(case_.attributes[i]));
      }
    }
  }

  void add_values() {
    std::vector<std::string> done;
    const auto add_once = [&](const Argument& argument, const std::string& name) {
      if (std::ranges::count(done, name) > 0) return;
      done.push_back(name);
      if (argument.fill) {
        add("--fill", name, fmt::format("{}", *argument.fill));
      } else if (!argument.list.empty()) {
        add("--fill", name, to_text(AttrValue(argument.list)));
      } else if (const auto& range = argument.range) {
        add("--range", name,
            fmt::format("{}..{}{}", range->first, range->second,
                        argument.distinct ? ":distinct" : ""));
      }
    };
    for (const Argument& one : case_.inputs) add_once(one, signature_.inputs[one.parameter].name);
    for (const Argument& one : case_.outputs) add_once(one, signature_.outputs[one.parameter].name);
  }

  [[nodiscard]] bool is_too_large() const {
    const auto large = [](const Argument& argument) {
      return argument.shape && element_count(*argument.shape) > kMostElementsWithData;
    };
    return case_.depth == Depth::Addresses &&
           (std::ranges::any_of(case_.inputs, large) || std::ranges::any_of(case_.outputs, large));
  }

  const Settings& settings_;
  const Signature& signature_;
  const Case& case_;
  std::string text_;
};

std::string shapes_text(const CaseMaker& maker, const Case& one) {
  std::vector<std::string> shapes;
  for (const Argument& input : one.inputs) {
    shapes.push_back(fmt::format("{}={}", maker.signature().inputs[input.parameter].name,
                                 to_text(input.shape.value())));
  }
  return join(shapes, " ");
}

}  // namespace

std::string reproduce_command(const CaseMaker& maker, const Case& one, std::string_view command) {
  return CommandLine(maker, one).write(command);
}

void describe_case(Finding& finding, const CaseMaker& maker, const Case& one,
                   const Outcome& outcome) {
  finding.soc = one.platform.soc;
  finding.dtype = dtype_of(maker.signature(), one.combination);
  finding.shapes.clear();
  for (const TensorOutcome& tensor : outcome.tensors) {
    finding.shapes.emplace_back(tensor.name, tensor.tensor.shape);
  }
  // A worker that died may have said nothing of the tensors.
  for (size_t i = finding.shapes.size(); i < one.inputs.size(); ++i) {
    finding.shapes.emplace_back(maker.signature().inputs[one.inputs[i].parameter].name,
                                one.inputs[i].shape.value());
  }
  if (outcome.tiling) finding.tiling_key = outcome.tiling->key;
  finding.reproduce = reproduce_command(maker, one);
}

std::vector<Finding> reported(std::vector<Finding> findings, const Silenced& silenced) {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    if (silenced.has(finding)) continue;
    const auto known = std::ranges::find_if(kept, [&](const Finding& other) {
      return other.kind == finding.kind && other.line == finding.line && other.file == finding.file;
    });
    if (known == kept.end()) {
      kept.push_back(std::move(finding));
    } else if (finding.severity > known->severity) {
      *known = std::move(finding);
    }
  }
  return kept;
}

std::vector<Finding> findings_of(const CaseMaker& maker, const Case& one, const Outcome& outcome) {
  std::vector<Finding> findings = reported(outcome.findings, maker.settings().silenced);
  for (Finding& finding : findings) describe_case(finding, maker, one, outcome);
  return findings;
}

void require_verdict(const CaseMaker& maker, const Case& one, const Outcome& outcome) {
  const Prose cause = outcome.reason.empty() ? Prose() : tr(": {}", "：{}", outcome.reason);
  switch (outcome.status) {
    case Status::Ran:
    case Status::Empty:
      return;
    case Status::Stopped:
      if (exit_of(findings_of(maker, one, outcome)) == Exit::Fault) return;
      throw NoVerdict(
          Reason::Silenced,
          tr("the kernel was stopped by a fault that is silenced, or is only a warning{}",
             "核函数被一个已屏蔽的或仅为警告的问题中止{}", cause));
    case Status::Refused:
      throw NoVerdict(Reason::Refused, tr("the tiling function of {} refused {} ({}, {}){}",
                                          "{} 的 Tiling 函数拒绝了 {}（{}，{}）{}",
                                          maker.signature().name, shapes_text(maker, one),
                                          name_of(dtype_of(maker.signature(), one.combination)),
                                          one.platform.soc, cause));
    case Status::NeedsData:
      throw NoVerdict(Reason::TooLarge,
                      tr("the kernel reads its data, so it cannot run on addresses alone{}",
                         "核函数会读取数据，因此不能只按地址运行{}", cause));
    case Status::WorkLimit:
    case Status::TooLarge:
    case Status::NotRun:
      throw NoVerdict(
          Reason::TooLarge,
          tr("the case is too large to finish{}{}", "用例规模过大，无法完成{}{}", cause,
             one.depth == Depth::Data ? tr("; 'tilewright run --no-data' checks addresses alone",
                                           "；“tilewright run --no-data”可以只检查地址")
                                      : Prose()));
    case Status::NotModelled:
      throw NoVerdict(Reason::NotModelled, outcome.reason.empty()
                                               ? tr("a call is not modelled", "有接口尚未建模")
                                               : outcome.reason);
  }
}

Prose in_brackets(const Prose& remark) {
  return remark.empty() ? remark : tr(" ({})", "（{}）", remark);
}

Exit exit_of(std::span<const Finding> findings) {
  return std::ranges::count(findings, Severity::Error, &Finding::severity) > 0 ? Exit::Fault
                                                                               : Exit::Done;
}

}  // namespace tilewright
