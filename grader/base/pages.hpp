// Zeroed memory that costs nothing until it is touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace warplab {

class Pages {
 public:
  Pages() = default;
  explicit Pages(size_t bytes);  // throws std::bad_alloc, as do the others

  // Maps a file as shared memory, so another process may change it.
  static Pages of_file(int descriptor, size_t bytes);
  // Fills `bytes` with repeats of `tile`, which must be a whole number of pages. The repeats share
  // their memory until they are written to.
  static Pages repeating(std::span<const std::byte> tile, size_t bytes);

  // Refers to memory that something else owns.
  static Pages view(std::span<std::byte> bytes);

  Pages(Pages&& other) noexcept { swap(other); }
  Pages& operator=(Pages&& other) noexcept {
    Pages(std::move(other)).swap(*this);
    return *this;
  }
  ~Pages();

  // Grows the memory and keeps its contents. Use it only on an object that was constructed empty.
  void reserve(size_t bytes);

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return data_ == nullptr; }

  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }

 private:
  enum Source : uint8_t { kHeap, kMapping, kView };

  static Pages map(size_t bytes, int flags, int descriptor);
  void swap(Pages& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(source_, other.source_);
  }

  std::byte* data_ = nullptr;
  size_t size_ = 0;
  Source source_ = kHeap;
};

}  // namespace warplab
