#include "classroom/intake/download.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "base/descriptor.hpp"
#include "base/fault.hpp"
#include "base/text.hpp"
#include "classroom/intake/collector.hpp"

namespace warplab::classroom {
namespace {

constexpr size_t kMostEntries = 200'000;
constexpr size_t kLargestMetadata = 256 << 20;

// This exception fails only one student's delivery, whereas a Fault would end the run.
[[noreturn]] void cannot_read(const fs::path& path) {
  throw fs::filesystem_error("cannot read", path, {errno, std::generic_category()});
}

std::optional<std::string> read_at_most(const fs::path& path, size_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (file.get() < 0) cannot_read(path);
  std::string bytes;
  std::array<char, 65536> chunk;
  while (const ssize_t count = read(file.get(), chunk.data(), chunk.size())) {
    if (count < 0) cannot_read(path);
    if (bytes.size() + count > most_bytes) return std::nullopt;
    bytes.append(chunk.data(), count);
  }
  return bytes;
}

InputFile item_at(const fs::path& path, const std::string& name) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0) cannot_read(path);
  return {.path = name,
          .type = S_ISREG(status.st_mode)   ? InputFile::kFile
                  : S_ISLNK(status.st_mode) ? InputFile::kLink
                                            : InputFile::kSpecial,
          .read = [path](size_t most_bytes) { return read_at_most(path, most_bytes); }};
}

bool is_real_folder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }
bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

void search_one_folder(Collector& collector, Delivery& delivery, const fs::path& folder) {
  for (const fs::path& file : fs::directory_iterator(delivery.repository / folder)) {
    if (!is_real_folder(file) && !file.filename().string().starts_with('.'))
      collector.add_file(delivery, item_at(file, folder / file.filename()), false);
  }
}

// Only the labs' folders and the top of the repository are searched.
void search_repository(Collector& collector, Delivery& delivery, const std::vector<Lab>& labs) {
  for (const Lab& lab : labs) {
    for (const std::string& step : {std::string("labs"), "labs/" + lab.id}) {
      if (fs::is_symlink(delivery.repository / step))
        delivery.kernels.push_back({.path = step, .lab = lab.id, .problem = "is a symbolic link"});
      if (!is_real_folder(delivery.repository / step)) break;
      if (step != "labs") search_one_folder(collector, delivery, step);
    }
  }
  search_one_folder(collector, delivery, "");
}

void search_uploads(Collector& collector, Delivery& delivery, const fs::path& folder,
                    const fs::path& known_as) {
  size_t count = 0;
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    if (++count > kMostEntriesOfAStudent) {
      delivery.problem = fmt::format("there are more than {} files", kMostEntriesOfAStudent);
      return;
    }
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else if (!is_real_folder(path))
      collector.add_upload(delivery, item_at(path, known_as / path.lexically_relative(folder)));
  }
}

void search(Collector& collector, Delivery& delivery, const fs::path& path,
            const std::string& known_as, const std::vector<Lab>& labs) {
  if (fs::is_symlink(path) && known_as.empty()) {
    delivery.problem = "the student's folder is a symbolic link";
  } else if (!is_real_folder(path)) {
    collector.add_upload(delivery, item_at(path, known_as));
  } else if (delivery.sender.origin == Origin::kFolder &&
             (is_there(path / "labs") || is_there(path / ".git"))) {
    delivery.repository = path;
    search_repository(collector, delivery, labs);
  } else {
    search_uploads(collector, delivery, path, known_as);
  }
}

class DownloadReader {
 public:
  explicit DownloadReader(const IntakeRequest& request) : request_(request), collector_(request) {}

  Download read() {
    const bool is_folder = fs::is_directory(request_.source);
    is_folder ? read_folder(request_.source) : read_zip();
    Download download{collector_.finish(), {unclaimed_.begin(), unclaimed_.end()}};
    if (download.deliveries.empty()) {
      throw Fault(fmt::format(
          "{} holds no submissions: nothing is named as Canvas, Moodle or Gradescope names it{}",
          request_.source.string(),
          is_folder ? ", and there is no student's folder" : ". Unzip a zip of repositories"));
    }
    for (Delivery& delivery : download.deliveries) {
      if (delivery.sender.origin != Origin::kGradescope) continue;
      if (!metadata_.contains(delivery.sender.label()))
        throw Fault(fmt::format("no {} says whose {} is. Give the whole of Gradescope's export",
                                kGradescopeMetadata, delivery.sender.label()));
      delivery.gradescope = metadata_.at(delivery.sender.label());
    }
    return download;
  }

 private:
  Delivery& delivery_of(const Upload& upload, const std::string& name) {
    Delivery& delivery = collector_.delivery_of(upload.sender);
    delivery.marked_late |= upload.late;
    // Canvas takes feedback back only under the name of an uploaded file. Text suits a .cu best.
    const bool is_typed = upload.path == "text.html" || upload.path == "link.html";
    if (upload.sender.origin == Origin::kCanvas && !is_typed &&
        std::pair(name.ends_with(".cu"), name) >
            std::pair(delivery.canvas_file.ends_with(".cu"), delivery.canvas_file))
      delivery.canvas_file = name;
    return delivery;
  }

  void read_metadata(const InputFile& item) {
    const std::optional<std::string> yaml = item.read(kLargestMetadata);
    if (!yaml) throw Fault(fmt::format("{} is over {} MiB", item.path, kLargestMetadata >> 20));
    metadata_ = parse_gradescope_metadata(*yaml);
  }

  void read_folder(const fs::path& folder) {
    if (fs::is_directory(folder / "labs" / request_.labs.front().id))
      throw Fault(folder.string() + " is one repository; name the folder that holds them all");
    for (const fs::path& path : fs::directory_iterator(folder)) {
      const std::string name = path.filename();
      std::error_code error;
      if (name.starts_with('.') || is_os_metadata(name) ||
          fs::equivalent(path, request_.output, error))
        continue;
      if (name == kGradescopeMetadata)
        read_metadata(item_at(path, name));
      else if (name.starts_with("assignment_") && name.ends_with("_export") && is_real_folder(path))
        read_folder(path);
      else
        read_entry_of_folder(path, name);
    }
  }

  void read_entry_of_folder(const fs::path& path, const std::string& name) {
    std::optional<Upload> upload = parse_upload(name);
    // Canvas makes no folders, so one with a name like its files' is somebody's repository.
    if (upload && upload->sender.origin == Origin::kCanvas && is_real_folder(path)) upload.reset();
    if (!upload && !is_real_folder(path) && !fs::is_symlink(path)) {
      unclaimed_.insert(one_line(name));
      return;
    }
    if (!upload) upload = Upload{{Origin::kFolder, name}};
    Delivery& delivery = delivery_of(*upload, name);
    try {
      search(collector_, delivery, path, upload->path, request_.labs);
    } catch (const fs::filesystem_error& failure) {
      delivery.fault = one_line(fmt::format("cannot read {}: {}", name, failure.code().message()));
    }
  }

  void read_zip() {
    try {
      visit_zip_file(request_.source, kMostEntries, [&](InputFile item) {
        if (is_os_metadata(item.path)) return;
        // Gradescope's export has a folder around it, as has a download that was zipped again.
        const std::string name =
            parse_upload(item.path) ? item.path : item.path.substr(item.path.find('/') + 1);
        if (name == kGradescopeMetadata) return read_metadata(item);
        if (const std::optional<Upload> upload = parse_upload(name)) {
          item.path = upload->path;
          return collector_.add_upload(delivery_of(*upload, name), item);
        }
        unclaimed_.insert(one_line(item.path.substr(0, item.path.find('/', 1))));
      });
    } catch (const BadZip& failure) {
      throw Fault(fmt::format("{} is not a folder, and cannot be read as a zip: {}",
                              request_.source.string(), failure.what()));
    }
  }

  const IntakeRequest& request_;
  Collector collector_;
  std::set<std::string> unclaimed_;
  std::map<std::string, GradescopeSubmission> metadata_;
};

}  // namespace

Download read_download(const IntakeRequest& request) { return DownloadReader(request).read(); }

Delivery read_one_delivery(const IntakeRequest& request, SubmissionLayout submission_layout) {
  Collector collector(request);
  Delivery& delivery = collector.delivery_of({});
  if (submission_layout == SubmissionLayout::kRepository) {
    delivery.repository = request.source;
    search_repository(collector, delivery, request.labs);
  } else {
    search_uploads(collector, delivery, request.source, "");
  }
  return collector.finish().front();
}

}  // namespace warplab::classroom
