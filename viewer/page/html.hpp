// Putting other people's text into a web page so that it stays text.
#pragma once

#include <string>
#include <string_view>

namespace dapsim {

/// The same JSON, with nothing in it that could end the <script> element that holds it.
std::string script_safe(std::string_view json);

/// For the content of an element, or for a quoted attribute.
std::string html_escaped(std::string_view text);

}  // namespace dapsim
