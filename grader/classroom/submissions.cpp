#include "classroom/submissions.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "base/descriptor.hpp"
#include "base/fault.hpp"
#include "classroom/collector.hpp"
#include "classroom/names.hpp"

namespace warplab::classroom {
namespace {

constexpr size_t kMostEntries = 200'000;

// This exception fails only one student's submission, whereas a Fault would end the run.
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
          .time = status.st_mtime,
          .read = [path](size_t most_bytes) { return read_at_most(path, most_bytes); }};
}

bool is_real_folder(const fs::path& path) { return fs::is_directory(fs::symlink_status(path)); }
bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

void search_lab(Collector& collector, Submission& submission, const Lab& lab) {
  const std::string folder = "labs/" + lab.id;
  for (const std::string& step : {std::string("labs"), folder}) {
    if (fs::is_symlink(submission.folder / step)) {
      submission.kernels.push_back({.path = step, .lab = lab.id, .problem = "is a symbolic link"});
      return;
    }
    if (!is_real_folder(submission.folder / step)) return;
  }
  const std::string written = folder + "/answers.md";
  if (is_there(submission.folder / written))
    collector.add_upload(submission, item_at(submission.folder / written, written));
  const std::string kernel = folder + "/kernel.cu";
  if (is_there(submission.folder / kernel))
    return collector.add_upload(submission, item_at(submission.folder / kernel, kernel));

  for (const fs::path& file : fs::directory_iterator(submission.folder / folder)) {
    const std::string name = file.filename();
    if (resembles_kernel(name) || (name.ends_with(".cu") && !fs::exists(lab.folder / name)))
      collector.add_near_miss(submission, folder + "/" + name, "has another name");
  }
}

// Only a kernel.cu in its lab's folder counts.
void search_repository(Collector& collector, Submission& submission, const std::vector<Lab>& labs) {
  for (const Lab& lab : labs) search_lab(collector, submission, lab);
  for (const fs::path& file : fs::directory_iterator(submission.folder)) {
    if (resembles_kernel(file))
      collector.add_near_miss(submission, file.filename(), "is not in its lab's folder");
  }
}

void search_uploads(Collector& collector, Submission& submission, const fs::path& folder,
                    const fs::path& known_as) {
  size_t count = 0;
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    if (++count > kMostEntriesOfAStudent) {
      submission.problem = fmt::format("there are more than {} files", kMostEntriesOfAStudent);
      return;
    }
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else if (!is_real_folder(path))
      collector.add_upload(submission, item_at(path, known_as / path.lexically_relative(folder)));
  }
}

void search(Collector& collector, Submission& submission, const fs::path& path,
            const std::string& known_as, const std::vector<Lab>& labs) {
  if (fs::is_symlink(path) && known_as.empty()) {
    submission.problem = "the student's folder is a symbolic link";
  } else if (!is_real_folder(path)) {
    collector.add_upload(submission, item_at(path, known_as));
  } else if (submission.submitter.origin == Submitter::kFolder &&
             (is_there(path / "labs") || is_there(path / ".git"))) {
    submission.folder = path;
    search_repository(collector, submission, labs);
  } else {
    search_uploads(collector, submission, path, known_as);
  }
}

std::vector<std::string> collect_from_folder(Collector& collector, const IntakeRequest& request) {
  if (fs::is_directory(request.source / "labs" / request.labs.front().id)) {
    throw Fault(request.source.string() +
                " is one repository; name the folder that holds every student's");
  }
  std::vector<std::string> unclaimed;
  for (const fs::path& path : fs::directory_iterator(request.source)) {
    const std::string name = path.filename();
    std::error_code error;
    if (name.starts_with('.') || is_os_metadata(name) ||
        fs::equivalent(path, request.output, error))
      continue;
    std::optional<Upload> upload = parse_upload(name);
    // Canvas makes no folders, so one with a name like its files' is somebody's repository.
    if (upload && upload->submitter.origin == Submitter::kCanvas && is_real_folder(path))
      upload.reset();
    if (!upload && !is_real_folder(path) && !fs::is_symlink(path)) {
      unclaimed.push_back(one_line(name));
      continue;
    }
    if (!upload) upload = Upload{{Submitter::kFolder, name}};

    Submission& submission = collector.submission_of(upload->submitter);
    submission.marked_late |= upload->late;
    try {
      search(collector, submission, path, upload->path, request.labs);
    } catch (const fs::filesystem_error& failure) {
      submission.fault =
          one_line(fmt::format("cannot read {}: {}", name, failure.code().message()));
    }
  }
  return unclaimed;
}

std::vector<std::string> collect_from_zip(Collector& collector, const IntakeRequest& request) {
  std::set<std::string> unclaimed;
  try {
    visit_zip_file(request.source, kMostEntries, [&](InputFile item) {
      if (is_os_metadata(item.path)) return;
      std::optional<Upload> upload = parse_upload(item.path);
      // A download that was unzipped and zipped again has gained a folder.
      if (!upload) upload = parse_upload(item.path.substr(item.path.find('/') + 1));
      if (!upload) {
        unclaimed.insert(one_line(item.path.substr(0, item.path.find('/', 1))));
        return;
      }
      Submission& submission = collector.submission_of(upload->submitter);
      submission.marked_late |= upload->late;
      item.path = upload->path;
      collector.add_upload(submission, item);
    });
  } catch (const BadZip& failure) {
    throw Fault(fmt::format("{} is not a folder, and cannot be read as a zip: {}",
                            request.source.string(), failure.what()));
  }
  return {unclaimed.begin(), unclaimed.end()};
}

}  // namespace

Intake collect_submissions(const IntakeRequest& request) {
  Collector collector(request);
  const bool is_folder = fs::is_directory(request.source);
  Intake intake;
  intake.unclaimed =
      is_folder ? collect_from_folder(collector, request) : collect_from_zip(collector, request);
  std::sort(intake.unclaimed.begin(), intake.unclaimed.end());
  intake.submissions = collector.finish();
  if (intake.submissions.empty()) {
    throw Fault(fmt::format(
        "{} holds no submissions: {}", request.source.string(),
        is_folder ? "no student's folder, and no file named as Canvas or Moodle names them"
                  : "nothing is named as Canvas or Moodle names it. Unzip a zip of repositories"));
  }
  return intake;
}

Submission collect_one_submission(const IntakeRequest& request,
                                  SubmissionLayout submission_layout) {
  Collector collector(request);
  Submission& submission = collector.submission_of({});
  if (submission_layout == SubmissionLayout::kRepository) {
    submission.folder = request.source;
    search_repository(collector, submission, request.labs);
  } else {
    search_uploads(collector, submission, request.source, "");
  }
  return collector.finish().front();
}

}  // namespace warplab::classroom
