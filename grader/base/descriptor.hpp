// An open file descriptor, closed with its owner.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <utility>

namespace warplab {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

 private:
  int number_ = -1;
};

// A file in memory, sealed at its size so that a process that shares it cannot cut it short.
// Throws Fault.
Descriptor make_memory_file(size_t bytes);

}  // namespace warplab
