#include "base/archives.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <memory>

#include "base/fault.hpp"

namespace warplab {
namespace {

// Every entry gets this date in 2001, so that archives are reproducible. A zip cannot hold a date
// before 1980.
constexpr time_t kDate = 1'000'000'000;

class Archive {
 public:
  Archive(archive* handle, std::string failure)
      : handle_(handle, archive_free), failure_(std::move(failure)) {}

  // Calls one of libarchive's functions on this archive, and throws Fault if it fails.
  template <typename Function, typename... Arguments>
  la_ssize_t call(Function function, Arguments... arguments) const {
    const la_ssize_t status = function(handle_.get(), arguments...);
    if (status >= ARCHIVE_OK || status == ARCHIVE_WARN) return status;
    const char* reason = archive_error_string(handle_.get());
    throw Fault(failure_ + ": " + (reason != nullptr ? reason : "no reason"));
  }

 private:
  std::unique_ptr<archive, int (*)(archive*)> handle_;
  std::string failure_;
};

la_ssize_t append(archive* /*unused*/, void* bytes, const void* more, size_t size) {
  static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), size);
  return static_cast<la_ssize_t>(size);
}

std::string pack(const FileTree& files, void (*choose_format)(const Archive&)) {
  std::string bytes;
  const Archive writer(archive_write_new(), "cannot make an archive");
  choose_format(writer);
  writer.call(archive_write_set_bytes_in_last_block, 1);
  writer.call(archive_write_open, &bytes, nullptr, append, nullptr);
  for (const auto& [path, file] : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(file.bytes.size()));
    archive_entry_set_mtime(entry.get(), kDate, 0);
    writer.call(archive_write_header, entry.get());
    writer.call(archive_write_data, file.bytes.data(), file.bytes.size());
  }
  writer.call(archive_write_close);
  return bytes;
}

}  // namespace

// If the machine has no such locale, newlocale returns null, and uselocale then changes nothing.
Utf8Locale::Utf8Locale()
    : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), earlier_(uselocale(own_)) {}

Utf8Locale::~Utf8Locale() {
  uselocale(earlier_);
  if (own_ != nullptr) freelocale(own_);
}

void write_tree(const fs::path& root, const FileTree& files) {
  for (const auto& [name, file] : files) {
    make_folders((root / name).parent_path());
    write_file(root / name, file.bytes);
  }
}

std::string to_zip(const FileTree& files) {
  const Utf8Locale locale;
  return pack(files, [](const Archive& writer) { writer.call(archive_write_set_format_zip); });
}

std::string to_tar_gz(const FileTree& files) {
  return pack(files, [](const Archive& writer) {
    writer.call(archive_write_set_format_gnutar);
    writer.call(archive_write_add_filter_gzip);
    writer.call(archive_write_set_options, "gzip:!timestamp");
  });
}

std::string to_gzip_base64(std::string bytes) {
  return pack({{"-", {std::move(bytes)}}}, [](const Archive& writer) {
    writer.call(archive_write_set_format_raw);
    writer.call(archive_write_add_filter_gzip);
    writer.call(archive_write_add_filter_b64encode);
    writer.call(archive_write_set_options, "gzip:!timestamp");
  });
}

FileTree read_tar_gz(const fs::path& file) {
  const std::string bytes = read_file(file);
  const Archive reader(archive_read_new(), "cannot unpack " + file.string());
  reader.call(archive_read_support_filter_gzip);
  reader.call(archive_read_support_format_tar);
  reader.call(archive_read_open_memory, bytes.data(), bytes.size());
  FileTree files;
  std::array<char, 1 << 16> buffer;
  for (archive_entry* entry = nullptr;
       reader.call(archive_read_next_header, &entry) != ARCHIVE_EOF;) {
    if (archive_entry_filetype(entry) != AE_IFREG) continue;
    FileEntry& member = files[archive_entry_pathname(entry)];
    member.executable = (archive_entry_mode(entry) & S_IXUSR) != 0;
    while (const la_ssize_t size = reader.call(archive_read_data, buffer.data(), buffer.size()))
      member.bytes.append(buffer.data(), size);
  }
  return files;
}

}  // namespace warplab
