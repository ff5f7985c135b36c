#include "classroom/collector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "classroom/names.hpp"

namespace warplab::classroom {
namespace {

constexpr size_t kLargestZip = 32 << 20;
constexpr size_t kMostKernels = 32;
constexpr size_t kMostZips = 8;
constexpr size_t kMostNearMisses = 20;
constexpr uint64_t kMostUnpackedBytes = uint64_t{8} << 30;

std::string file_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string shown(const std::string& path) {
  constexpr size_t kLongest = 200;
  return one_line(path.size() > kLongest ? "..." + path.substr(path.size() - kLongest) : path);
}

// Canvas calls a second kernel.cu kernel-1.cu, and a ninth kernel-<uuid>.cu. Browsers call it
// "kernel (1).cu".
std::string original_name_of(const std::string& name, bool canvas_only) {
  constexpr size_t kLongest = 255;
  static const std::string of_canvas = "-[0-9]+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";
  static const std::regex canvas("(" + of_canvas + R"()(?=\.\w+$))");
  static const std::regex any("(" + of_canvas + R"(|[ +_]?\([0-9]+\))+(?=\.\w+$))");
  return name.size() > kLongest ? name : std::regex_replace(name, canvas_only ? canvas : any, "");
}

// Matches a name such as 03-subgroup-reduction, which need not be a lab that this kit has.
bool is_named_like_a_lab(const std::string& folder) {
  return folder.find_first_not_of("0123456789") == 2 && folder[2] == '-';
}

// The closer a path is to labs/LAB/kernel.cu, the lower its rank.
int rank_of_place(const fs::path& path, const std::string& lab) {
  const fs::path folder = path.parent_path();
  if (lab.empty()) return is_named_like_a_lab(folder.filename()) ? 5 : 4;
  if (folder.filename() != lab) return 3;
  if (folder.parent_path() == "labs") return 0;
  return folder.parent_path().filename() == "labs" ? 1 : 2;
}

}  // namespace

bool is_os_metadata(const std::string& path) {
  const std::vector<std::string> parts = split(path, '/');
  return std::any_of(parts.begin(), parts.end(), [](const std::string& part) {
    return part == "__MACOSX" || part == ".DS_Store" || part == "Thumbs.db" ||
           part.starts_with("._");
  });
}

bool resembles_kernel(const std::string& path) {
  return lower_case(file_name(path)).starts_with("kernel");
}

Submission& Collector::submission_of(const Submitter& submitter) {
  return submissions_.try_emplace(submitter.key(), Submission{submitter}).first->second;
}

void Collector::add_upload(Submission& submission, const InputFile& item) {
  if (item.type == InputFile::kFile && lower_case(item.path).ends_with(".zip"))
    add_zip(submission, item);
  else
    add_file(submission, item, item.path.find('/') == std::string::npos);
}

void Collector::add_file(Submission& submission, const InputFile& item, bool is_upload) {
  if (is_os_metadata(item.path)) return;
  const std::string name = file_name(item.path);
  const std::string original_name = original_name_of(name, false);
  const std::string lab = lab_of(item.path);
  // Canvas's own renaming says nothing of which file is the newer.
  const bool by_canvas = is_upload && submission.submitter.origin == Submitter::kCanvas;
  const bool is_copy = original_name != (by_canvas ? original_name_of(name, true) : name);
  const int rank = 2 * rank_of_place(item.path, lab) + (is_copy ? 1 : 0);
  if (original_name == "kernel.cu" ||
      (!lab.empty() && (original_name == lab + ".cu" || name == lab + ".cu")))
    add_candidate(submission, submission.kernels, item, rank);
  else if (lower_case(original_name) == "answers.md" || lower_case(original_name) == "answers.txt")
    add_candidate(submission, submission.written, item, rank);
  else if (item.type == InputFile::kLink)
    add_near_miss(submission, item.path, "is a symbolic link");
  else if (is_upload || resembles_kernel(name))
    add_near_miss(submission, item.path, "has another name");
}

void Collector::add_candidate(Submission& submission, std::vector<Candidate>& list,
                              const InputFile& item, int rank) {
  Candidate file{
      .path = shown(item.path), .lab = lab_of(item.path), .time = item.time, .rank = rank};
  if (!is_wanted(file.lab)) return;
  if (list.size() == std::max(kMostKernels, request_.labs.size())) {
    if (&list == &submission.kernels)
      submission.problem =
          fmt::format("there are more than {} files called kernel.cu", kMostKernels);
    return;
  }

  if (item.type != InputFile::kFile) {
    file.problem = item.type == InputFile::kLink ? "is a symbolic link" : "is not a plain file";
  } else if (const std::optional<std::string> bytes = read(item, kLargestKernel); !bytes) {
    file.problem = fmt::format("is larger than {} MiB", kLargestKernel >> 20);
  } else if (to_plain_utf8(*bytes).find_first_not_of(" \t\n") == std::string::npos) {
    file.problem = "is empty";
  } else {
    file.sha256 = sha256(*bytes);
    request_.keep(file.sha256, *bytes);
  }
  list.push_back(std::move(file));
}

void Collector::add_near_miss(Submission& submission, const std::string& path,
                              const std::string& problem) {
  const std::string lab = lab_of(path);
  if (is_wanted(lab) && submission.near_misses.size() < kMostNearMisses)
    submission.near_misses.push_back({.path = shown(path), .lab = lab, .problem = problem});
}

// A zip inside this one is not opened.
void Collector::add_zip(Submission& submission, const InputFile& item) {
  if (++zips_[submission.submitter.key()] > kMostZips) {
    submission.problem = fmt::format("there are more than {} zips", kMostZips);
    return;
  }
  const std::optional<std::string> bytes = read(item, kLargestZip);
  if (!bytes) {
    return add_near_miss(submission, item.path,
                         fmt::format("is larger than {} MiB", kLargestZip >> 20));
  }
  const Submission earlier = submission;
  try {
    visit_zip_bytes(*bytes, kMostEntriesOfAStudent, [&](InputFile inner) {
      inner.path = item.path + "/" + inner.path;
      add_file(submission, inner, false);
    });
  } catch (const BadZip& error) {
    submission = earlier;  // the unread files might contradict those that were read
    add_near_miss(submission, item.path, fmt::format("cannot be read ({})", error.what()));
  }
}

std::optional<std::string> Collector::read(const InputFile& item, size_t most_bytes) {
  std::optional<std::string> bytes = item.read(most_bytes);
  unpacked_bytes_ += bytes ? bytes->size() : most_bytes;
  if (unpacked_bytes_ > kMostUnpackedBytes) {
    throw Fault(fmt::format("{} unpacks to more than the limit of {} GiB", request_.source.string(),
                            kMostUnpackedBytes >> 30));
  }
  return bytes;
}

std::string Collector::lab_of(const std::string& path) const {
  const std::string name = file_name(path);
  for (const fs::path file : {name, original_name_of(name, false)}) {
    if (file.extension() == ".cu" && request_.all_labs.contains(file.stem())) return file.stem();
  }
  const std::string parent = fs::path(path).parent_path().filename();
  return request_.all_labs.contains(parent) ? parent : "";
}

bool Collector::is_wanted(const std::string& lab) const {
  return lab.empty() || std::any_of(request_.labs.begin(), request_.labs.end(),
                                    [&](const Lab& chosen) { return chosen.id == lab; });
}

// The order of the results does not depend on the file system.
std::vector<Submission> Collector::finish() {
  const auto by_rank = [](const Candidate& a, const Candidate& b) {
    return std::tie(a.rank, a.path) < std::tie(b.rank, b.path);
  };
  std::vector<Submission> all;
  all.reserve(submissions_.size());
  for (auto& [key, submission] : submissions_) {
    for (auto* list : {&submission.kernels, &submission.written, &submission.near_misses})
      std::ranges::stable_sort(*list, by_rank);
    all.push_back(std::move(submission));
  }
  return all;
}

}  // namespace warplab::classroom
