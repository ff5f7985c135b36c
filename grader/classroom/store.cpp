#include "classroom/store.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "base/fault.hpp"
#include "base/hash.hpp"
#include "classroom/stored_json.hpp"

namespace warplab::classroom {

std::string stored_text(Json json) {
  json["format"] = kStoreFormat;
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

void load_stored(const fs::path& file, const char* needed,
                 const std::function<void(const Json&)>& take) {
  if (!fs::exists(file)) return;
  try {
    const Json json = Json::parse(read_file(file));
    if (json.at("format").get<int>() > kStoreFormat) {
      throw Fault(fmt::format("{} has format {}, which needs a newer warplab than this one",
                              file.string(), json.at("format").dump()));
    }
    json.at(needed);
    take(json);
  } catch (const Json::exception&) {
    throw Fault(file.string() + " is damaged; restore it, or use another --out");
  }
}

Descriptor Store::lock() const {
  if (fs::exists(output_) && !fs::is_directory(folder()) &&
      (!fs::is_directory(output_) || !fs::is_empty(output_))) {
    throw Fault(fmt::format("--out: {} is neither an empty folder nor one that `class` wrote",
                            output_.string()));
  }
  make_folders(folder());
  Descriptor file(open((folder() / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file.get() < 0) throw system_fault("cannot write to " + folder().string());
  // Some clusters' file systems have no locks, and there a run goes on without one.
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw Fault("another `warplab class` is writing to " + output_.string());
  std::error_code error;
  fs::remove_all(folder() / "drafts", error);
  return file;
}

// Each temporary file gets a folder of its own, since threads on two machines may have the same id.
void Store::put(const fs::path& path, std::string_view text) const {
  make_folders(path.parent_path());
  make_folders(folder() / "drafts");
  const ScratchFolder drafts(folder() / "drafts");
  const fs::path draft = drafts.path() / "file";
  write_file(draft, text);
  if (rename(draft.c_str(), path.c_str()) != 0) throw system_fault("cannot write " + path.string());
}

std::optional<ClassState> Store::state() const {
  std::optional<ClassState> state;
  load_stored(folder() / "class.json", "seed",
              [&](const Json& json) { state = json.get<ClassState>(); });
  return state;
}

void Store::save(const ClassState& state) const {
  put(folder() / "class.json", stored_text(state));
}

Published Store::published() const {
  Published published;
  load_stored(folder() / "published.json", "students",
              [&](const Json& json) { json.get_to(published); });
  return published;
}

void Store::save(const Published& published) const {
  put(folder() / "published.json", stored_text(published));
}

void Store::keep_file(const std::string& sha256, const std::string& bytes) const {
  const fs::path path = folder() / "files" / (sha256 + ".cu");
  if (!fs::exists(path) || read_file(path) != bytes) put(path, bytes);
}

std::string Store::file(const std::string& sha256) const {
  const fs::path path = folder() / "files" / (sha256 + ".cu");
  std::string bytes = read_file(path);
  if (warplab::sha256(bytes) != sha256) throw Fault(path.string() + " is damaged");
  return bytes;
}

std::optional<Result> Store::result(const std::string& environment_digest,
                                    const std::string& sha256) const {
  std::optional<Result> result;
  try {
    load_stored(folder() / "results" / environment_digest / (sha256 + ".json"), "mark",
                [&](const Json& json) { result = json.get<Result>(); });
  } catch (const Fault&) {
    // The result is damaged, as after a power cut, so the file is graded again.
  }
  return result;
}

void Store::save(const std::string& environment_digest, const std::string& sha256,
                 const Result& result) const {
  put(folder() / "results" / environment_digest / (sha256 + ".json"), stored_text(result));
}

GradingPlan Store::plan(const std::string& job) const {
  GradingPlan plan;
  load_stored(job_folder(job) / "plan.json", "work", [&](const Json& json) { json.get_to(plan); });
  if (plan.tasks == 0) throw Fault("there is no plan in " + job_folder(job).string());
  return plan;
}

void Store::save(const std::string& job, const GradingPlan& plan) const {
  put(job_folder(job) / "plan.json", stored_text(plan));
}

// Only the first rename succeeds, even on a network file system, since a folder cannot replace one
// that is not empty.
void Store::propose_environment(const std::string& job,
                                const GradingEnvironment& environment) const {
  const ScratchFolder drafts(job_folder(job));
  put(drafts.path() / "agreed/conditions.json", stored_text(environment));
  std::error_code lost;
  fs::rename(drafts.path() / "agreed", job_folder(job) / "agreed", lost);
}

std::optional<GradingEnvironment> Store::agreed_environment(const std::string& job) const {
  std::optional<GradingEnvironment> environment;
  load_stored(job_folder(job) / "agreed/conditions.json", "kit",
              [&](const Json& json) { environment = json.get<GradingEnvironment>(); });
  return environment;
}

}  // namespace warplab::classroom
