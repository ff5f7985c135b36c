#include "base/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/descriptor.hpp"
#include "base/fault.hpp"
#include "base/text.hpp"

namespace warplab {
namespace {

bool write_all(int file, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(file, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(written);
  }
  return true;
}

bool write_in_place(const fs::path& path, std::string_view text) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  return file.get() >= 0 && write_all(file.get(), text);
}

fs::path temporary_folder() {
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  return error ? "/tmp" : folder;
}

fs::path make_unique_folder(const fs::path& parent) {
  std::string name = fs::absolute(parent / "warplab-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw system_fault("cannot make a folder in " + parent.string());
  }
  return name;
}

void remove_folder(const fs::path& path) {
  // A compiler that was killed a moment ago may still add a file.
  constexpr int kAttempts = 3;
  std::error_code error;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    fs::remove_all(path, error);
    if (!error) return;
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw system_fault("cannot read " + path.string());

  std::string text;
  std::array<char, 65536> chunk;
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0 && errno != EINTR) throw system_fault("cannot read " + path.string());
    if (count > 0) text.append(chunk.data(), count);
  }
  return text;
}

std::string read_source_or_empty(const fs::path& path) {
  constexpr uintmax_t kLargest = 16 << 20;
  std::error_code error;
  const bool quotable = fs::is_regular_file(path, error) &&
                        fs::file_size(path, error) <= kLargest && access(path.c_str(), R_OK) == 0;
  return quotable ? to_plain_utf8(read_file(path)) : "";
}

void write_file(const fs::path& path, std::string_view text) {
  // A link, a pipe or a device such as /dev/stdout must be written to, not replaced.
  struct stat status = {};
  if (lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    if (!write_in_place(path, text)) throw system_fault("cannot write " + path.string());
    return;
  }

  const fs::path temporary =
      path.parent_path() / (".warplab-" + std::to_string(syscall(SYS_gettid)));
  if (!write_in_place(temporary, text) || rename(temporary.c_str(), path.c_str()) != 0) {
    const int error = errno;
    unlink(temporary.c_str());
    throw system_fault("cannot write " + path.string(), error);
  }
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

std::vector<fs::path> files_with_extension(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.extension() == extension) files.push_back(file);
  }
  std::sort(files.begin(), files.end());
  return files;
}

void make_folders(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw system_fault("cannot make the folder " + path.string(), error.value());
}

ScratchFolder::ScratchFolder() : ScratchFolder(temporary_folder()) {}

ScratchFolder::ScratchFolder(const fs::path& parent)
    : path_(make_unique_folder(parent)),
      removal_(Cleanup::kFolders, [this] { remove_folder(path_); }) {}

}  // namespace warplab
