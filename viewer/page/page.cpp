#include <dapsim/viewer/page.hpp>

#include <fstream>

#include <nlohmann/json.hpp>

#include <dapsim/viewer/page/caption.hpp>
#include <dapsim/viewer/page/html.hpp>

namespace dapsim {
namespace {

// Its reals are floats, so each is written with the fewest digits that tell it from its neighbours.
using Json =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

constexpr std::string_view html =
#include <embedded/viewer_html>
    ;
constexpr std::string_view css =
#include <embedded/viewer_css>
    ;
constexpr std::string_view javascript =
#include <embedded/viewer_js>
    ;

/// What one kind of page adds to the controls and the style that all share.
struct Content {
  std::string_view body;
  std::string_view javascript;
  std::string_view css{};
};

constexpr Content kernel_content{
#include <embedded/kernel_html>
    ,
#include <embedded/kernel_js>
};
constexpr Content bits_content{
#include <embedded/bits_html>
    ,
#include <embedded/bits_js>
    ,
#include <embedded/bits_css>
};

Json or_null(std::optional<Index> index) { return index ? Json(*index) : Json(); }

Json json_of(const Trace& trace, const Trace::Step& step) {
  Json places = Json::array();
  for (const Trace::Place place : step.places) places.push_back({place.position, place.element});
  return {{"action", action_of(step)},
          {"cause", step.primitive ? name_of(cause_of(*step.primitive)) : "free"},
          {"cycles", step.whole_cycles().count()},
          {"clock", step.clock.count()},
          {"scope", step.scope},
          {"note", or_null(step.note)},
          {"caption", caption_of(trace, step)},
          {"formula", formula_of(step)},
          {"rows", step.route.line == Line::row},
          {"index", step.route.index},
          {"direction", index_of(step.route.direction)},
          {"distance", step.route.distance},
          {"operands", step.operands},
          {"result", or_null(step.result)},
          {"matrix", or_null(step.matrix)},
          {"places", places}};
}

Json json_of(const Trace& trace) {
  Json json{{"name", trace.name},
            {"machine", trace.machine.name},
            {"side", trace.machine.side},
            {"mhz", trace.machine.clock_mhz},
            {"format", name_of(trace.format)}};
  for (const char* list : {"matrices", "notes", "values", "steps"}) json[list] = Json::array();
  for (const Trace::Stored& matrix : trace.matrices) {
    json["matrices"].push_back({{"name", matrix.name},
                                {"rows", matrix.rows},
                                {"cols", matrix.cols},
                                {"initial", matrix.initial},
                                {"used", matrix.used}});
  }
  for (const Trace::Note& note : trace.notes)
    json["notes"].push_back({{"scope", note.scope}, {"text", note.text}});
  for (const Trace::Value& value : trace.values) {
    std::string busy;
    for (const bool bit : value.busy) busy += bit ? '1' : '0';
    json["values"].push_back(
        {{"name", value.name}, {"kind", name_of(value.kind)}, {"numbers", value.numbers}, {"busy", busy}});
  }
  for (const Trace::Step& step : trace.steps) json["steps"].push_back(json_of(trace, step));
  return json;
}

Json json_of(const BitTrace& trace) {
  Json json{{"title", trace.title}};
  for (const BitTrace::Pe& pe : trace.pes) json["pes"].push_back({{"sum", pe.sum}, {"answer", pe.answer()}});
  for (const BitTrace::Field& field : trace.fields) {
    json["fields"].push_back({{"name", field.name},
                              {"word", field.word},
                              {"digits", field.digits},
                              {"whole_digits_only", field.whole_digits_only}});
  }
  for (const BitTrace::Stage& stage : trace.stages)
    json["stages"].push_back({{"purpose", stage.purpose}, {"first", stage.first}, {"last", stage.last}});
  for (const BitTrace::Frame& frame : trace.frames) {
    json["frames"].push_back({{"instruction", frame.instruction},
                              {"words", frame.words},
                              {"plane", or_null(frame.plane)},
                              {"writes", frame.writes},
                              {"planes", frame.planes}});
  }
  return json;
}

std::string page_of(const Content& content, const Json& json) {
  // A file name may be any bytes, but JSON must be UTF-8.
  const std::string data = script_safe(json.dump(-1, ' ', false, Json::error_handler_t::replace));
  std::string page;
  std::string_view rest = html;
  const auto fill = [&](std::string_view marker, auto... texts) {
    const Index at = rest.find(marker);
    ((page += rest.substr(0, at)) += ... += texts);
    rest.remove_prefix(at + marker.size());
  };
  fill("{{css}}", css, content.css);
  fill("{{body}}", content.body);
  fill("{{data}}", std::string_view(data));
  fill("{{javascript}}", javascript, content.javascript);
  return page += rest;
}

void save(const std::filesystem::path& path, const std::string& page) {
  if (!(std::ofstream(path, std::ios::binary) << page << std::flush))
    throw RunError(path.string() + ": cannot write it");
}

}  // namespace

std::string trace_page(std::string_view title, const std::vector<Trace>& traces) {
  if (traces.empty()) throw InputError("a trace page needs at least one trace");
  Json json{{"title", title}};
  for (const Trace& trace : traces) json["runs"].push_back(json_of(trace));
  return page_of(kernel_content, json);
}

std::string trace_page(const Machine& machine, const BitTrace& trace) {
  Json json = json_of(trace);
  json["machine"] = machine.name;
  json["mhz"] = machine.clock_mhz;
  return page_of(bits_content, json);
}

void write_trace_page(const std::filesystem::path& path, std::string_view title,
                      const std::vector<Trace>& traces) {
  save(path, trace_page(title, traces));
}

void write_trace_page(const std::filesystem::path& path, const Machine& machine, const BitTrace& trace) {
  save(path, trace_page(machine, trace));
}

}  // namespace dapsim
