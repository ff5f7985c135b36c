// Keeps the ledger, the files and their reports in the output folder. docs/class.md has the format.
#pragma once

#include <memory>

#include "base/descriptor.hpp"
#include "classroom/ledger/ledger.hpp"
#include "classroom/notices.hpp"
#include "grade/report/report.hpp"

namespace warplab::classroom {

struct StoredReport {
  LabReport report;       // without its source, which is stored by itself
  double lab_target = 0;  // when it was graded
  std::string text = {};  // earlier formats stored the report as it was printed, and little else
  std::vector<std::shared_ptr<const std::string>> sections =
      {};  // what each Finding::see points to
};

// What to grade. The tasks of a job array read it from the store.
struct GradingPlan {
  std::vector<LabPlan> labs;
  std::vector<std::string> secrets;  // paths that no submission may read
  size_t tasks = 1;
};

// Every file is written atomically, so threads and machines may share a store. The methods throw
// Fault on failure.
class Store {
 public:
  static constexpr const char* kFolder = ".warplab-class";

  explicit Store(const fs::path& output) : output_(fs::absolute(output)) {}

  // Makes the output folder if need be, and keeps other runs out until the descriptor is closed.
  Descriptor lock() const;

  const fs::path& output() const { return output_; }
  fs::path folder() const { return output_ / kFolder; }
  fs::path drafts() const { return folder() / "drafts"; }

  // Returns nothing for a new folder. One of an earlier format is converted, and stays as it is on
  // the disk until the ledger is saved.
  std::optional<Ledger> load(const Kit& kit, Notices& notices) const;
  void save(const Ledger& ledger) const;

  std::string keep(const std::string& bytes) const;  // returns their SHA-256

  // These return nothing if it is absent or damaged.
  std::optional<std::string> file(const std::string& sha256) const;
  std::optional<StoredReport> report(const Edition& edition, const std::string& sha256) const;
  void save(const Edition& edition, const std::string& sha256, const StoredReport& report) const;

  fs::path job_folder(const std::string& job) const { return folder() / "slurm" / job; }
  GradingPlan plan(const std::string& job) const;
  void save(const std::string& job, const GradingPlan& plan) const;
  // Each task proposes its own environment, and the first proposal becomes the agreed one.
  void propose_environment(const std::string& job, const GradingEnvironment& environment) const;
  std::optional<GradingEnvironment> agreed_environment(const std::string& job) const;

 private:
  void put(const fs::path& path, std::string_view text) const;

  fs::path output_;
};

}  // namespace warplab::classroom
