// The options that every command on an operator's folder takes.
#include "cli/operator_options.h"

#include <algorithm>
#include <utility>

#include "base/soc.h"
#include "cli/output.h"

namespace tilewright::cli {

std::vector<Option> operator_options(std::vector<Option> own) {
  const Option folder = {"DIR", "DIR", "The operator's folder, which holds op_host and op_kernel",
                         false, true};
  const Option shared[] = {
      {"--shape", "[NAME=]DIMS", "The shape of every input, or of one tensor: 8,2048 or m,2*n",
       true},
      {"--dtype", "[NAME=]TYPE", "Picks among the operator's types, by its first input or by name",
       true},
      {"--soc", "CHIP", "The chip (default: the operator's first, preferring Ascend910B1)"},
      {"--cores", "N", "The number of cores that the platform reports"},
      {"--ub-bytes", "N", "The UB size that the platform reports"},
      {"--attr", "NAME=VALUE", "Sets an attribute. check sweeps one that is given several times",
       true},
      {"--dim", "n=LO..HI[:STEP]", "The values of a letter in the shapes", true},
      {"--input", "NAME=FILE", "An input's data: .npy, or raw with --shape and --dtype", true},
      {"--range", "NAME=LO..HI",
       "The range of an input's seeded data (default: 0.5..2, integers 1..4)", true},
      {"--fill", "NAME=V", "One value for all of an input, or for an output to start from", true},
      {"--rtol", "X", "The relative tolerance of comparisons (default: by type)"},
      {"--atol", "X", "The absolute tolerance of comparisons (default: by type)"},
      {"--op", "NAME", "Picks one of several operators in the folder"},
      {"-I", "DIR", "Another folder to search for headers", true},
  };
  const auto lacks = [&](const Option& option) {
    return std::ranges::count(own, option.names, &Option::names) == 0;
  };
  if (lacks(folder)) own.insert(own.begin(), folder);
  for (const Option& option : shared) {
    if (lacks(option)) own.push_back(option);
  }
  return own;
}

Settings settings_of(const Arguments& arguments) {
  Settings settings = read_settings(arguments.text("DIR").value_or("."), arguments.given);
  if (const std::string note = spelling_note(settings.soc); !note.empty()) print_note(note);
  return settings;
}

}  // namespace tilewright::cli
