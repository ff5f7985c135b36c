#include "base/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/descriptor.hpp"

namespace warplab {
namespace {

constexpr size_t kSmallestMapping = 256 << 10;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;

}  // namespace

Pages::Pages(size_t bytes) {
  if (bytes >= kSmallestMapping) {
    *this = map(bytes, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    return;
  }
  constexpr size_t kVectorBytes = 64;
  void* start = nullptr;
  if (posix_memalign(&start, kVectorBytes, std::max<size_t>(bytes, 1)) != 0) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(std::memset(start, 0, bytes));
  size_ = bytes;
}

Pages Pages::map(size_t bytes, int flags, int descriptor) {
  void* start = mmap(nullptr, bytes, kReadWrite, flags, descriptor, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  Pages pages;
  pages.data_ = static_cast<std::byte*>(start);
  pages.size_ = bytes;
  pages.source_ = kMapping;
  return pages;
}

Pages Pages::of_file(int descriptor, size_t bytes) { return map(bytes, MAP_SHARED, descriptor); }

Pages Pages::repeating(std::span<const std::byte> tile, size_t bytes) {
  const Descriptor file = make_memory_file(tile.size());
  std::copy(tile.begin(), tile.end(), of_file(file.get(), tile.size()).data());
  Pages pages = map(bytes, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  for (size_t start = 0; start < bytes; start += tile.size()) {
    if (mmap(pages.data() + start, std::min(tile.size(), bytes - start), kReadWrite,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file.get(), 0) == MAP_FAILED) {
      throw std::bad_alloc();
    }
  }
  return pages;
}

Pages Pages::view(std::span<std::byte> bytes) {
  Pages pages;
  pages.data_ = bytes.data();
  pages.size_ = bytes.size();
  pages.source_ = kView;
  return pages;
}

void Pages::reserve(size_t bytes) {
  if (empty()) *this = Pages(std::max(bytes, kSmallestMapping));
  if (bytes <= size_) return;
  void* start = mremap(data_, size_, bytes, MREMAP_MAYMOVE);
  if (start == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(start);
  size_ = bytes;
}

Pages::~Pages() {
  if (source_ == kMapping) munmap(data_, size_);
  if (source_ == kHeap) std::free(data_);
}

}  // namespace warplab
