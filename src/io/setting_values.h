// Reads the values of those settings that have a syntax of their own. Each throws BadInput.
#pragma once

#include <string>
#include <string_view>

namespace tilewright {

struct Settings;

void add_shape(Settings& settings, const std::string& text);
void add_dtype(Settings& settings, const std::string& text);
void add_dim(Settings& settings, const std::string& text);
void add_attribute(Settings& settings, const std::string& text);
void add_range(Settings& settings, const std::string& text);
void add_fill(Settings& settings, const std::string& text);

void add_silence(Settings& settings, const std::string& text);
void set_soc(Settings& settings, const std::string& text);
void set_auto_sync(Settings& settings, const std::string& text);
double parse_tolerance(std::string_view flag, const std::string& text);

}  // namespace tilewright
