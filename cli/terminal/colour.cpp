#include <dapsim/cli/terminal/colour.hpp>

#include <cstdlib>

#include <fmt/color.h>
#include <unistd.h>

namespace dapsim::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string styled(bool on, fmt::text_style style, std::string_view text) {
  return fmt::format(on ? style : fmt::text_style{}, "{}", text);
}

}  // namespace

bool is_capable_terminal(int descriptor) { return isatty(descriptor) == 1 && environment("TERM") != "dumb"; }

Colour::Colour(int descriptor) : on_(is_capable_terminal(descriptor) && environment("NO_COLOR").empty()) {}

std::string Colour::bold(std::string_view text) const { return styled(on_, fmt::emphasis::bold, text); }

std::string Colour::alarm(std::string_view text) const {
  return styled(on_, fmt::emphasis::bold | fmt::fg(fmt::terminal_color::red), text);
}

}  // namespace dapsim::cli
