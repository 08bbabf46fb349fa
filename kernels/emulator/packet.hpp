// Values as bytes, on their way between ranks. Every rank runs the same build, so the host's layout serves.
#pragma once

#include <array>
#include <cstring>
#include <span>
#include <vector>

#include <dapsim/simulator/base/error.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

/// Holds plain values, matrices, and strings or vectors of them, to be taken in the order they were put.
class Packet {
 public:
  std::vector<std::byte> bytes;  ///< all that has to travel

  void put(const auto&... values) {
    (for_each_span(values, [this](auto span) { this->put_span(span); }), ...);
  }
  void take(auto&... values) {
    (for_each_span(values, [this](auto span) { this->take_span(span); }), ...);
  }
  template <class T>
  T next() {
    T value{};
    take(value);
    return value;
  }

  /// Without their number, which the taker must know.
  template <class T>
  void put_span(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto raw = std::as_bytes(values);
    bytes.insert(bytes.end(), raw.begin(), raw.end());
  }
  template <class T>
  void take_span(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (values.size_bytes() > bytes.size() - taken_)
      throw RunError("a message between ranks was too short: they must all run the same build of dapsim");
    if (!values.empty()) std::memcpy(values.data(), &bytes[taken_], values.size_bytes());
    taken_ += values.size_bytes();
  }

 private:
  /// The layout, once for both directions: a shape, and then the contents. A value that is being taken is
  /// not const, and is given the shape that was copied.
  template <class T>
  static void for_each_span(T& value, const auto& copy) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      copy(std::span(&value, 1));
    } else if constexpr (std::is_same_v<const T, const Matrix>) {
      std::array shape{value.rows(), value.cols(), static_cast<Index>(value.order())};
      copy(std::span<Index>(shape));
      if constexpr (!std::is_const_v<T>)
        value = Matrix::unfilled(shape[0], shape[1], static_cast<Order>(shape[2]));
      copy(value.values());
    } else {
      Index size = value.size();
      copy(std::span(&size, 1));
      if constexpr (!std::is_const_v<T>) value.resize(size);
      for (auto& item : value) for_each_span(item, copy);
    }
  }

  Index taken_ = 0;
};

}  // namespace dapsim
