#include "classroom/intake/zip_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <array>
#include <memory>

#include "base/archives.hpp"
#include "base/text.hpp"

namespace warplab::classroom {
namespace {

constexpr size_t kChunkBytes = 65536;

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

BadZip error_of(archive* zip) {
  const char* cause = archive_error_string(zip);
  return BadZip(cause != nullptr ? one_line(cause) : "it is damaged");
}

std::optional<std::string> read_entry(archive* zip, size_t most_bytes) {
  std::string bytes;
  std::array<char, kChunkBytes> chunk;
  while (const la_ssize_t count = archive_read_data(zip, chunk.data(), chunk.size())) {
    if (count < 0) throw error_of(zip);
    if (bytes.size() + count > most_bytes) return std::nullopt;
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

void visit_zip(const std::function<int(archive*)>& open, size_t most_entries,
               const Visitor& visit) {
  const Utf8Locale locale;
  const Archive zip(archive_read_new(), archive_read_free);
  // Reading through the central directory rejects a download that was cut short, and skips entries
  // without unpacking them.
  archive_read_support_format_zip_seekable(zip.get());
  if (open(zip.get()) != ARCHIVE_OK) throw error_of(zip.get());

  for (size_t count = 0;; ++count) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(zip.get(), &entry);
    if (status == ARCHIVE_EOF) return;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw error_of(zip.get());
    if (count == most_entries)
      throw BadZip(fmt::format("it has more than {} entries", most_entries));
    const auto type = archive_entry_filetype(entry);
    if (type == AE_IFDIR) continue;
    const char* name = archive_entry_pathname(entry);
    visit({.path =
               name != nullptr ? replace_all(name, "\\", "/") : "(a name that is not valid UTF-8)",
           .type = type == AE_IFREG   ? InputFile::kFile
                   : type == AE_IFLNK ? InputFile::kLink
                                      : InputFile::kSpecial,
           .read = [&](size_t most_bytes) { return read_entry(zip.get(), most_bytes); }});
  }
}

}  // namespace

void visit_zip_file(const fs::path& file, size_t most_entries, const Visitor& visit) {
  visit_zip(
      [&](archive* zip) { return archive_read_open_filename(zip, file.c_str(), kChunkBytes); },
      most_entries, visit);
}

void visit_zip_bytes(std::string_view bytes, size_t most_entries, const Visitor& visit) {
  visit_zip([&](archive* zip) { return archive_read_open_memory(zip, bytes.data(), bytes.size()); },
            most_entries, visit);
}

}  // namespace warplab::classroom
