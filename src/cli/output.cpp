// The program's own remarks, on standard error.
#include "cli/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "report/escape.h"
#include "report/json.h"

namespace tilewright::cli {
namespace {

void print_labelled(std::string_view label, int colour, std::string_view message) {
  std::fflush(stdout);
  const std::string shown = colour_for(STDERR_FILENO) == Colour::On
                                ? fmt::format("\033[1;{}m{}:\033[0m", colour, label)
                                : fmt::format("{}:", label);
  std::fputs(fmt::format("tilewright: {} {}\n", shown, printable_lines(message)).c_str(), stderr);
}

}  // namespace

void print_note(std::string_view message) { print_labelled("note", 36, message); }

void print_error(std::string_view message, bool json) {
  print_labelled("error", 31, message);
  if (json) print_json({{"error", message}});
}

}  // namespace tilewright::cli
