// A program's scripts/gen_data.py and scripts/verify_result.py, run in its scratch copy.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/finding.h"
#include "programs/layout.h"

namespace tilewright::programs {

class Scripts {
 public:
  using Note = std::function<void(const Prose&)>;

  /// Their arguments are those of the program's run.sh or README, where these are plain. A
  /// generator whose arguments are those of run.sh itself gets the program's, `arguments`.
  Scripts(const ProgramLayout& layout, const std::vector<std::string>& arguments);

  [[nodiscard]] bool generates() const { return generator_.has_value(); }
  [[nodiscard]] bool verifies() const { return !verifiers_.empty(); }
  /// Whether the generator is told the value of this macro.
  [[nodiscard]] bool generator_follows(const std::string& macro) const;
  /// Where the program runs, below its copy: "" or "/build".
  [[nodiscard]] std::string program_folder() const;

  /// `copy` is the scratch copy, and `note` is told each command. What they print is passed on if
  /// `prints`. Both throw NoVerdict if Python, or a package that the script needs, is missing.
  void generate(const std::string& copy, const Note& note, bool prints) const;
  [[nodiscard]] std::optional<Finding> verify(const std::string& copy, const Note& note,
                                              bool prints) const;

 private:
  struct Call {
    std::string script;                                 ///< "scripts/gen_data.py"
    std::optional<std::vector<std::string>> arguments;  ///< Absent if nothing gives them.
    std::vector<std::string> options;                   ///< For the macros that it has options for.
    bool open = false;      ///< Its arguments depend on a variable that has no value.
    bool in_build = false;  ///< It is called as ../scripts/NAME.
  };

  [[nodiscard]] std::vector<Call> calls_of(const std::string& script) const;
  void copy_files(const std::string& folder) const;

  const ProgramLayout& layout_;
  std::optional<Call> generator_;
  std::vector<Call> verifiers_;
};

/// Whether what a verifier printed tells of a wrong result. Many exit with 0 either way.
bool tells_of_failure(std::string_view output);

}  // namespace tilewright::programs
