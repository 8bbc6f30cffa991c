// What every command needs in order to print.
#include "cli/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

namespace tilewright::cli {
namespace {

bool printed_json = false;

void print_labelled(std::string_view label, int colour, std::string_view message) {
  std::fflush(stdout);
  const std::string shown = use_colour(stderr) ? fmt::format("\033[1;{}m{}:\033[0m", colour, label)
                                               : fmt::format("{}:", label);
  std::fputs(fmt::format("tilewright: {} {}\n", shown, message).c_str(), stderr);
}

}  // namespace

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool use_colour(std::FILE* stream) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return is_terminal(stream) && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void print_note(std::string_view message) { print_labelled("note", 36, message); }

void print_json(const nlohmann::ordered_json& object) {
  nlohmann::ordered_json whole = {{"schema", 1}};
  whole.update(object);
  std::puts(whole.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace).c_str());
  printed_json = true;
}

void print_error(std::string_view message, bool json) {
  print_labelled("error", 31, message);
  if (json && !printed_json) print_json({{"error", message}});
}

}  // namespace tilewright::cli
