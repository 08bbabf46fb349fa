#include <dapsim/io/onnx/metadata.hpp>

#include <charconv>

namespace dapsim::onnx_io {
namespace {

std::string full_key(std::string_view key) { return fmt::format("dapsim.{}", key); }

}  // namespace

std::optional<std::string_view> find_entry(const onnx::ModelProto& proto, std::string_view key) {
  const std::string wanted = full_key(key);
  for (const auto& entry : proto.metadata_props()) {
    if (entry.key() == wanted) return entry.value();
  }
  return std::nullopt;
}

void add_entry(onnx::ModelProto& proto, std::string_view key, const std::string& text) {
  auto& entry = *proto.add_metadata_props();
  entry.set_key(full_key(key));
  entry.set_value(text);
}

std::string join_names(std::span<const std::string> list) {
  std::string text;
  for (const std::string& name : list) {
    if (&name != list.data()) text += ',';
    const bool utf8 = is_utf8(name);
    for (const char c : name) {
      const auto byte = static_cast<unsigned char>(c);
      const bool plain = c != ',' && c != '%' && byte >= ' ' && (utf8 || byte < 0x80);
      text += plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
    }
  }
  return text;
}

std::vector<std::string> split_names(std::string_view text) {
  std::vector<std::string> list(1);
  for (Index i = 0; i < text.size(); ++i) {
    if (text[i] == ',') {
      list.emplace_back();
    } else if (text[i] != '%') {
      list.back() += text[i];
    } else {
      const std::string_view digits = text.substr(i + 1, 2);
      unsigned char byte = 0;
      if (std::from_chars(digits.data(), std::to_address(digits.end()), byte, 16).ptr - digits.data() != 2) {
        refuse("a name has {} where % and two hex digits should be", excerpt(text.substr(i, 3)));
      }
      list.back() += static_cast<char>(byte);
      i += 2;
    }
  }
  return list;
}

}  // namespace dapsim::onnx_io
