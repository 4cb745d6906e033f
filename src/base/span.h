#ifndef COPSE_BASE_SPAN_H_
#define COPSE_BASE_SPAN_H_

// Every part of the core gets size_t and the fixed-width integers from here.
#include <cstddef>
#include <cstdint>
#include <utility>

namespace copse {

// A view of contiguous values that someone else owns: C++20's std::span.
template <class T>
class Span {
 public:
  Span() = default;
  Span(T* data, size_t size) : data_(data), size_(size) {}
  template <class Container,
            class = decltype(std::declval<Container&>().data())>
  Span(Container& values) : Span(values.data(), values.size()) {}
  template <class U>
  Span(Span<U> other) : Span(other.data(), other.size()) {}

  T* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t i) const { return data_[i]; }
  T& back() const { return data_[size_ - 1]; }
  Span slice(size_t from, size_t to) const { return {data_ + from, to - from}; }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

template <class T>
using View = Span<const T>;

}  // namespace copse

#endif  // COPSE_BASE_SPAN_H_
