#include <dapsim/io/onnx/tensor_proto.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>

#include <dapsim/io/array/float16.hpp>
#include <dapsim/io/text/number.hpp>

namespace dapsim::onnx_io {
namespace {

using Proto = onnx::TensorProto;

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

constexpr Index max_model_values = Index{1} << 29;

float from_float16(std::uint16_t bits) { return static_cast<float>(Float16{bits}); }
float from_bfloat16(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

/// A tensor's values lie either in bytes, or in a list whose type depends on the tensor's.
template <class Stored, class List, class Bytes, class Convert>
auto decode(Index count, const List& list, const Bytes& get_bytes, Convert convert) {
  const std::string_view bytes = get_bytes(count * sizeof(Stored));
  const auto listed = static_cast<Index>(list.size());
  if (bytes.empty() ? listed != count : bytes.size() != count * sizeof(Stored)) {
    refuse("its shape has {}, but it holds {}", counted(count, "value"),
           bytes.empty() ? counted(listed, "value") : counted(bytes.size(), "byte"));
  }
  std::vector<decltype(convert(Stored{}))> values(count);
  for (Index i = 0; i < count; ++i) {
    Stored stored{};
    if (bytes.empty()) {
      stored = static_cast<Stored>(list[static_cast<int>(i)]);
    } else {
      std::memcpy(&stored, &bytes[i * sizeof stored], sizeof stored);
    }
    values[i] = convert(stored);
  }
  return values;
}

template <class Bytes>
decltype(Tensor::data) values_of(const Proto& proto, Index count, const Bytes& bytes) {
  const auto real = [](auto value) { return static_cast<float>(value); };
  const auto integer = [](auto value) { return std::int64_t{value}; };
  switch (proto.data_type()) {
    case Proto::FLOAT:
      return decode<float>(count, proto.float_data(), bytes, real);
    case Proto::DOUBLE:
      return decode<double>(count, proto.double_data(), bytes, real);
    case Proto::FLOAT16:
      return decode<std::uint16_t>(count, proto.int32_data(), bytes, from_float16);
    case Proto::BFLOAT16:
      return decode<std::uint16_t>(count, proto.int32_data(), bytes, from_bfloat16);
    case Proto::INT64:
      return decode<std::int64_t>(count, proto.int64_data(), bytes, integer);
    case Proto::INT32:
      return decode<std::int32_t>(count, proto.int32_data(), bytes, integer);
    case Proto::BOOL:
      return decode<std::uint8_t>(count, proto.int32_data(), bytes, integer);
    default:
      refuse("the element type {} is not supported", type_name(proto.data_type()));
  }
}

bool leads_outside(const std::filesystem::path& relative) {
  return relative.empty() || relative.is_absolute() || *relative.lexically_normal().begin() == "..";
}

}  // namespace

bool is_real_type(std::int64_t type) {
  return type == Proto::FLOAT || type == Proto::DOUBLE || type == Proto::FLOAT16 || type == Proto::BFLOAT16;
}

std::string type_name(std::int64_t type) {
  if (!std::in_range<int>(type) || !Proto::DataType_IsValid(static_cast<int>(type)))
    return std::to_string(type);
  return lower_case(Proto::DataType_Name(static_cast<Proto::DataType>(type)));
}

Tensor TensorReader::read(const Proto& proto) try {
  const Shape shape(proto.dims().begin(), proto.dims().end());
  const Index count = count_of(shape);
  values_read_ += count;
  if (values_read_ > max_model_values) refuse("a model may hold at most {} values", max_model_values);

  std::string external;
  Tensor tensor{shape, values_of(proto, count, [&](Index size) -> std::string_view {
                  if (proto.data_location() != Proto::EXTERNAL) return proto.raw_data();
                  external = external_bytes(proto, size);
                  return external;
                })};
  const auto* reals = std::get_if<Reals>(&tensor.data);
  if (reals != nullptr && !std::ranges::all_of(*reals, [](float value) { return std::isfinite(value); })) {
    refuse("it holds a value that is not a number, or is beyond a float's range");
  }
  return tensor;
} catch (const InputError& error) {
  refuse("tensor {}: {}", excerpt(proto.name()), error.what());
}

// The name is checked before the disk is touched, and again once symbolic links have been followed.
std::filesystem::path TensorReader::locate(const std::string& location) const {
  if (location.find('\0') == std::string::npos && !leads_outside(location)) {
    std::error_code error;
    const std::filesystem::path path = std::filesystem::canonical(folder_ / location, error);
    if (error)
      refuse("its values are in {}, which must be kept beside the model: {}", excerpt(location),
             error.message());
    if (!leads_outside(path.lexically_relative(std::filesystem::canonical(folder_, error)))) return path;
  }
  refuse("its values are in {}, which is outside the model's folder", excerpt(location));
}

std::string TensorReader::external_bytes(const Proto& proto, Index size) {
  std::string location;
  std::optional<Index> offset = 0;
  std::optional<Index> length = size;
  for (const auto& entry : proto.external_data()) {
    if (entry.key() == "location") location = entry.value();
    if (entry.key() == "offset") offset = parse_count(entry.value());
    if (entry.key() == "length") length = parse_count(entry.value());
  }
  if (!offset || length != size) refuse("the offset or length of its external data does not fit its shape");

  const std::filesystem::path path = locate(location);
  std::error_code error;
  const Index file_size = std::filesystem::file_size(path, error);  // fails for a folder, pipe or device
  if (error) refuse("{} is not an ordinary file", excerpt(location));
  // Counting every tensor's bytes stops many of them from claiming the same ones.
  Index& taken = bytes_taken_[path];
  taken += size;
  if (taken > file_size || *offset > file_size - size) refuse("{} is cut short", excerpt(location));

  std::string bytes(size, '\0');
  std::ifstream in(path, std::ios::binary);
  in.seekg(static_cast<std::streamoff>(*offset)).read(bytes.data(), static_cast<std::streamsize>(size));
  if (!in) refuse("cannot read {}", excerpt(location));
  return bytes;
}

void add_initializer(onnx::GraphProto& graph, const std::string& name, const Shape& shape, View values) {
  Proto& proto = *graph.add_initializer();
  proto.set_name(name);
  proto.set_data_type(Proto::FLOAT);
  proto.mutable_dims()->Add(shape.begin(), shape.end());
  std::string& bytes = *proto.mutable_raw_data();
  bytes.resize(values.size() * sizeof(float));
  for (Index col = 0; col < values.cols; ++col) {
    for (Index row = 0; row < values.rows; ++row) {
      std::memcpy(&bytes[(col * values.rows + row) * sizeof(float)], &values(row, col), sizeof(float));
    }
  }
}

void add_initializer(onnx::GraphProto& graph, const std::string& name, const Integers& list) {
  Proto& proto = *graph.add_initializer();
  proto.set_name(name);
  proto.set_data_type(Proto::INT64);
  proto.add_dims(std::ssize(list));
  proto.mutable_int64_data()->Add(list.begin(), list.end());
}

}  // namespace dapsim::onnx_io
