#include <dapsim/study/report.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <dapsim/io/file/output_file.hpp>
#include <dapsim/simulator/base/error.hpp>
#include <dapsim/viewer/page/html.hpp>

namespace dapsim {
namespace {

constexpr std::string_view page =
#include <embedded/report.html>
    ;
constexpr std::string_view style =
#include <embedded/report.css>
    ;
constexpr std::string_view script =
#include <embedded/report.js>
    ;
constexpr std::string_view vega_licence =
#include <embedded/vega-licence>
    ;
// An array, because it is too long for a compiler to measure as a constant.
constexpr char vega[] =  // NOLINT(*-avoid-c-arrays)
#include <embedded/vega.js>
    ;

}  // namespace

void require_vega() {
  if (vega_licence.empty()) {
    throw InputError(
        "--report needs the plotting library Vega, which this dapsim was built without. Install libjs-vega "
        "(or npm's vega@5.22.1, and set DAPSIM_VEGA_DIR to its build folder), then run CMake and build "
        "again");
  }
}

std::string report_page(const std::vector<std::string>& words, const Json& result, std::string_view text) {
  require_vega();
  const Json data{{"version", DAPSIM_VERSION}, {"words", words}, {"result", result}, {"text", text}};
  return fmt::format(fmt::runtime(page), fmt::arg("style", style), fmt::arg("script", script),
                     fmt::arg("vega", std::data(vega)), fmt::arg("licence", html_escaped(vega_licence)),
                     fmt::arg("data", script_safe(json_text(data, -1))));
}

void write_report(const std::filesystem::path& path, const std::vector<std::string>& words,
                  const Json& result, std::string_view text) {
  write_file(path, report_page(words, result, text));
}

}  // namespace dapsim
