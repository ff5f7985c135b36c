#include "classroom/collector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/names.hpp"
#include "system/fault.hpp"
#include "system/text.hpp"

namespace warplab::classroom {
namespace {

constexpr size_t kLargestKernel = 1 << 20;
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

// Canvas calls a second kernel.cu kernel-1.cu.
bool is_numbered_kernel(std::string_view name) {
  constexpr std::string_view kStart = "kernel-";
  constexpr std::string_view kEnd = ".cu";
  return name.starts_with(kStart) && name.ends_with(kEnd) &&
         is_number(name.substr(kStart.size(), name.size() - kStart.size() - kEnd.size()));
}

}  // namespace

bool is_litter(const std::string& path) {
  const std::vector<std::string> parts = split(path, '/');
  return std::any_of(parts.begin(), parts.end(), [](const std::string& part) {
    return part == "__MACOSX" || part == ".DS_Store" || part == "Thumbs.db" ||
           part.starts_with("._");
  });
}

bool resembles_kernel(const std::string& path) {
  return lower_case(file_name(path)).starts_with("kernel");
}

Submission& Collector::submission_of(const Sender& sender) {
  return submissions_.try_emplace(sender.key(), Submission{sender}).first->second;
}

void Collector::add_upload(Submission& submission, const Item& item) {
  if (item.type == Item::kFile && lower_case(item.path).ends_with(".zip"))
    add_zip(submission, item);
  else
    add_file(submission, item, item.path.find('/') == std::string::npos);
}

void Collector::add_file(Submission& submission, const Item& item, bool is_upload) {
  if (is_litter(item.path)) return;
  const std::string name = file_name(item.path);
  const bool renamed = is_upload && submission.sender.origin == Sender::kCanvas;
  if (name == "kernel.cu" || (renamed && is_numbered_kernel(name)))
    add_kernel(submission, item);
  else if (item.type == Item::kLink)
    add_near_miss(submission, item.path, "is a symbolic link");
  else if (is_upload || resembles_kernel(name))
    add_near_miss(submission, item.path, "has another name");
}

void Collector::add_kernel(Submission& submission, const Item& item) {
  Candidate kernel{.path = shown(item.path), .lab = lab_of(item.path), .time = item.time};
  if (!is_wanted(kernel.lab)) return;
  if (submission.kernels.size() == std::max(kMostKernels, request_.labs.size())) {
    submission.problem = fmt::format("there are more than {} files called kernel.cu", kMostKernels);
    return;
  }

  if (item.type != Item::kFile) {
    kernel.problem = item.type == Item::kLink ? "is a symbolic link" : "is not a plain file";
  } else if (const std::optional<std::string> bytes = read(item, kLargestKernel); !bytes) {
    kernel.problem = fmt::format("is larger than {} MiB", kLargestKernel >> 20);
  } else if (to_plain_utf8(*bytes).find_first_not_of(" \t\n") == std::string::npos) {
    kernel.problem = "is empty";
  } else {
    kernel.sha256 = sha256(*bytes);
    request_.keep(kernel.sha256, *bytes);
  }
  submission.kernels.push_back(std::move(kernel));
}

void Collector::add_near_miss(Submission& submission, const std::string& path,
                              const std::string& problem) {
  const std::string lab = lab_of(path);
  if (is_wanted(lab) && submission.near_misses.size() < kMostNearMisses)
    submission.near_misses.push_back({.path = shown(path), .lab = lab, .problem = problem});
}

// A zip inside this one is not opened.
void Collector::add_zip(Submission& submission, const Item& item) {
  if (++zips_[submission.sender.key()] > kMostZips) {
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
    visit_zip_bytes(*bytes, kMostEntriesOfAStudent, [&](Item inner) {
      inner.path = item.path + "/" + inner.path;
      add_file(submission, inner, false);
    });
  } catch (const BadZip& trouble) {
    submission = earlier;  // what was not reached might contradict what was
    add_near_miss(submission, item.path, fmt::format("cannot be read ({})", trouble.what()));
  }
}

std::optional<std::string> Collector::read(const Item& item, size_t most_bytes) {
  std::optional<std::string> bytes = item.read(most_bytes);
  unpacked_bytes_ += bytes ? bytes->size() : most_bytes;
  if (unpacked_bytes_ > kMostUnpackedBytes) {
    throw Fault(fmt::format("{} unpacks to more than the limit of {} GiB", request_.source.string(),
                            kMostUnpackedBytes >> 30));
  }
  return bytes;
}

std::string Collector::lab_of(const std::string& path) const {
  const std::string parent = fs::path(path).parent_path().filename();
  return request_.all_labs.contains(parent) ? parent : "";
}

bool Collector::is_wanted(const std::string& lab) const {
  return lab.empty() || std::any_of(request_.labs.begin(), request_.labs.end(),
                                    [&](const Lab& chosen) { return chosen.id == lab; });
}

// In an order that does not depend on the file system's.
std::vector<Submission> Collector::finish() {
  const auto by_path = [](const Candidate& a, const Candidate& b) { return a.path < b.path; };
  std::vector<Submission> all;
  all.reserve(submissions_.size());
  for (auto& [key, submission] : submissions_) {
    std::stable_sort(submission.kernels.begin(), submission.kernels.end(), by_path);
    std::stable_sort(submission.near_misses.begin(), submission.near_misses.end(), by_path);
    all.push_back(std::move(submission));
  }
  return all;
}

}  // namespace warplab::classroom
