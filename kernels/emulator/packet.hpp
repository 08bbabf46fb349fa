// Values as bytes, on their way between ranks. Every rank runs the same build, so the host's layout serves.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include <dapsim/simulator/base/error.hpp>
#include <dapsim/simulator/matrix.hpp>

namespace dapsim {

/// Values are taken in the order in which they were put.
class Packet {
 public:
  std::vector<std::byte> bytes;

  template <class... Values>
  void put(const Values&... values) {
    (put_one(values), ...);
  }
  template <class... Values>
  void take(Values&... values) {
    (take_one(values), ...);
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
  template <class T>
  void put_one(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      put_span(std::span(&value, 1));
    } else if constexpr (std::is_same_v<T, Matrix>) {
      put(value.rows(), value.cols(), value.order());
      put_span(value.values());
    } else {
      put(value.size());
      for (const auto& item : value) put(item);
    }
  }

  template <class T>
  void take_one(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      take_span(std::span(&value, 1));
    } else if constexpr (std::is_same_v<T, Matrix>) {
      const auto rows = next<Index>();
      const auto cols = next<Index>();
      value = Matrix::unfilled(rows, cols, next<Order>());
      take_span(value.values());
    } else {
      value.resize(next<Index>());
      for (auto& item : value) take(item);
    }
  }

  Index taken_ = 0;
};

}  // namespace dapsim
