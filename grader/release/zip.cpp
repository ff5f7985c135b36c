#include "release/zip.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "system/fault.hpp"

namespace warplab {
namespace {

// In 2001. Any day in the past will do, but a zip cannot hold one before 1980.
constexpr time_t kDate = 1'000'000'000;

la_ssize_t append(archive* /*zip*/, void* bytes, const void* more, size_t size) {
  static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), size);
  return static_cast<la_ssize_t>(size);
}

}  // namespace

std::string to_zip(const ReleasedFiles& files) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status >= ARCHIVE_OK || status == ARCHIVE_WARN) return;
    const char* reason = archive_error_string(zip.get());
    throw Fault(std::string("cannot make the zip: ") + (reason != nullptr ? reason : "no reason"));
  };
  check(archive_write_set_format_zip(zip.get()));
  check(archive_write_set_bytes_in_last_block(zip.get(), 1));
  check(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr));
  for (const auto& [path, file] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(file.bytes.size()));
    archive_entry_set_mtime(entry.get(), kDate, 0);
    check(archive_write_header(zip.get(), entry.get()));
    check(archive_write_data(zip.get(), file.bytes.data(), file.bytes.size()));
  }
  check(archive_write_close(zip.get()));
  return bytes;
}

}  // namespace warplab
