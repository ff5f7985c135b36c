#include "classroom/intake/collector.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/regex.hpp"
#include "base/text.hpp"

namespace warplab::classroom {
namespace {

constexpr size_t kLargestZip = 32 << 20;
constexpr size_t kLargestDocument = 16 << 20;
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
  static const Regex canvas("(" + of_canvas + R"()(\.\w+)$)", Regex::kAnyCase);
  static const Regex any("((" + of_canvas + R"(|[ +_]?\([0-9]+\))+)(\.\w+)$)", Regex::kAnyCase);
  const auto found =
      name.size() > kLongest ? std::nullopt : (canvas_only ? canvas : any).find(name);
  return found ? name.substr(0, name.size() - found->front().size()) + std::string(found->back())
               : name;
}

// Matches a name such as 03-subgroup-reduction, which need not be a lab that this kit has.
bool is_named_like_a_lab(const std::string& folder) {
  return folder.find_first_not_of("0123456789") == 2 && folder[2] == '-';
}

// Windows may have added ".txt" to the name.
bool is_source(const fs::path& name) {
  const fs::path extension = (name.extension() == ".txt" ? name.stem() : name).extension();
  return extension == ".cu" || extension == ".hip" || extension == ".cpp" || extension == ".cc" ||
         extension == ".c" || extension == ".cuda";
}

// Plain text of another name counts only if it was uploaded by itself, since a project has much.
bool is_written_work(const fs::path& name, bool is_upload) {
  const fs::path extension = name.extension();
  if (name.stem() == "feedback") return false;  // ours, from an earlier run
  return name.string().starts_with("answer") || extension == ".pdf" || extension == ".doc" ||
         extension == ".docx" || extension == ".odt" || extension == ".rtf" ||
         (is_upload && (extension == ".md" || extension == ".txt" || extension == ".html"));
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
  const std::vector<std::string> parts = split_at(path, '/');
  return std::any_of(parts.begin(), parts.end(), [](const std::string& part) {
    return part == "__MACOSX" || part == ".DS_Store" || part == "Thumbs.db" ||
           part.starts_with("._");
  });
}

Delivery& Collector::delivery_of(const Sender& sender) {
  return deliveries_.try_emplace(sender.key(), Delivery{sender}).first->second;
}

void Collector::add_upload(Delivery& delivery, const InputFile& item) {
  if (item.type == InputFile::kFile && fold_case(item.path).ends_with(".zip"))
    add_zip(delivery, item);
  else
    add_file(delivery, item, item.path.find('/') == std::string::npos);
}

void Collector::add_file(Delivery& delivery, const InputFile& item, bool is_upload) {
  if (is_os_metadata(item.path)) return;
  const std::string name = file_name(item.path);
  const std::string original_name = original_name_of(name, false);
  const std::string lab = lab_of(item.path);
  // Canvas's own renaming says nothing of which file is the newer.
  const bool by_canvas = is_upload && delivery.sender.origin == Origin::kCanvas;
  const bool is_copy = original_name != (by_canvas ? original_name_of(name, true) : name);
  const int rank =
      2 * rank_of_place(item.path, lab) + (is_copy || original_name != "kernel.cu" ? 1 : 0);
  const std::string folded = fold_case(name);
  if (original_name == "kernel.cu" ||
      (!lab.empty() && (original_name == lab + ".cu" || name == lab + ".cu")))
    return add_candidate(delivery, delivery.kernels, item, rank, kLargestKernel);

  // A copy of the lab's own baseline.cu or harness.cu is no answer.
  const bool is_the_labs = !is_upload && std::ranges::any_of(request_.labs, [&](const Lab& own) {
    std::error_code error;
    return fs::exists(own.folder / name, error);
  });
  if (is_source(folded) && !is_the_labs)
    add_candidate(delivery, delivery.other_sources, item, rank, kLargestKernel);
  else if (is_written_work(folded, is_upload))
    add_candidate(delivery, delivery.written, item, rank, kLargestDocument);
  else if (item.type == InputFile::kLink)
    add_near_miss(delivery, item.path, "is a symbolic link");
  else if (is_upload || folded.starts_with("kernel"))
    add_near_miss(delivery, item.path, "is not a source file");
}

void Collector::add_candidate(Delivery& delivery, std::vector<Candidate>& list,
                              const InputFile& item, int rank, size_t most_bytes) {
  Candidate file{.path = shown(item.path), .lab = lab_of(item.path), .rank = rank};
  if (!is_wanted(file.lab)) return;
  if (list.size() == std::max(kMostKernels, 2 * request_.labs.size())) {
    if (&list == &delivery.kernels)
      delivery.problem = fmt::format("there are more than {} files called kernel.cu", kMostKernels);
    return;
  }

  if (item.type != InputFile::kFile) {
    file.problem = item.type == InputFile::kLink ? "is a symbolic link" : "is not a plain file";
  } else if (const std::optional<std::string> bytes = read(item, most_bytes); !bytes) {
    file.problem = fmt::format("is larger than {} MiB", most_bytes >> 20);
  } else if (&list != &delivery.written &&
             to_plain_utf8(*bytes).find_first_not_of(" \t\n") == std::string::npos) {
    file.problem = "is empty";
  } else {
    file.sha256 = request_.keep(*bytes);
  }
  list.push_back(std::move(file));
}

void Collector::add_near_miss(Delivery& delivery, const std::string& path,
                              const std::string& problem) {
  const std::string lab = lab_of(path);
  if (is_wanted(lab) && delivery.near_misses.size() < kMostNearMisses)
    delivery.near_misses.push_back({.path = shown(path), .lab = lab, .problem = problem});
}

// A zip inside this one is not opened.
void Collector::add_zip(Delivery& delivery, const InputFile& item) {
  if (++zips_[delivery.sender.key()] > kMostZips) {
    delivery.problem = fmt::format("there are more than {} zips", kMostZips);
    return;
  }
  const std::optional<std::string> bytes = read(item, kLargestZip);
  if (!bytes) {
    return add_near_miss(delivery, item.path,
                         fmt::format("is larger than {} MiB", kLargestZip >> 20));
  }
  const Delivery earlier = delivery;
  try {
    visit_zip_bytes(*bytes, kMostEntriesOfAStudent, [&](InputFile inner) {
      inner.path = item.path + "/" + inner.path;
      add_file(delivery, inner, false);
    });
  } catch (const BadZip& error) {
    delivery = earlier;  // the unread files might contradict those that were read
    add_near_miss(delivery, item.path, fmt::format("cannot be read ({})", error.what()));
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
std::vector<Delivery> Collector::finish() {
  const auto by_rank = [](const Candidate& a, const Candidate& b) {
    return std::tie(a.rank, a.path) < std::tie(b.rank, b.path);
  };
  std::vector<Delivery> all;
  all.reserve(deliveries_.size());
  for (auto& [key, delivery] : deliveries_) {
    for (auto* list :
         {&delivery.kernels, &delivery.other_sources, &delivery.written, &delivery.near_misses})
      std::ranges::stable_sort(*list, by_rank);
    all.push_back(std::move(delivery));
  }
  return all;
}

}  // namespace warplab::classroom
