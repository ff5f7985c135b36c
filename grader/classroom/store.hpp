// The store: what an output folder remembers between runs. docs/class.md describes its files.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/descriptor.hpp"
#include "classroom/grading_environment.hpp"
#include "grade/report/report.hpp"

namespace warplab::classroom {

struct Mistake {
  std::string kind;    // the kind of finding, or "slow"
  std::string detail;  // for a rule, its reason
};

// The part of a report that a gradebook needs. A mark is the raw result; the late policy and the
// adjustments turn it into a Grade.
struct Mark {
  int results = 0;
  int synchronisation = 0;
  int speed_points = 0;
  double speedup = 0;  // 0 unless the speed counts
  double seconds = 0;
  std::vector<Mistake> mistakes;
  std::string doubt;             // why a person should look at it
  Mistake first_error = {};      // with its message as the detail
  std::string device_code = {};  // a fingerprint that ignores names and comments

  int score() const { return results + synchronisation + speed_points; }
};

struct Result {
  Mark mark;
  std::string feedback;
  std::map<int, std::string> lines = {};  // the message of each line that an error names
  LabReport outline = {};                 // the report; its findings and output are not stored
  double target = 0;                      // the lab's target when this was scored
};

// The contents of class.json.
struct ClassState {
  uint64_t seed = 0;
  RegradeCounts rounds = {};
};

// The last gradebook that was written, to tell what has changed since.
struct Published {
  struct Student {
    std::string label;
    std::map<std::string, double> scores;  // by column: "LAB" or "LAB written"
  };

  std::map<std::string, Student> students;   // by Submitter::key(), or else "student:NAME"
  std::map<std::string, std::string> files;  // the fingerprint of each, by its path
  bool had_term = false;
};

// One file to grade. Students who hand in the same bytes share one.
struct FileToGrade {
  std::string lab;
  std::string sha256;

  bool operator==(const FileToGrade&) const = default;
  bool operator<(const FileToGrade& other) const {
    return lab != other.lab ? lab < other.lab : sha256 < other.sha256;
  }
};

// What to grade, and how. The tasks of a job array read it from the store.
struct GradingPlan {
  uint64_t seed = 0;
  RegradeCounts rounds;
  size_t tasks = 0;
  std::vector<std::string> labs;     // their folders
  std::vector<std::string> secrets;  // paths that no submission may read
  std::vector<FileToGrade> work;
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

  std::optional<ClassState> state() const;
  void save(const ClassState& state) const;
  Published published() const;
  void save(const Published& published) const;

  void keep_file(const std::string& sha256, const std::string& bytes) const;
  std::string file(const std::string& sha256) const;

  // Returns nothing if the result is absent or damaged.
  std::optional<Result> result(const std::string& environment_digest,
                               const std::string& sha256) const;
  void save(const std::string& environment_digest, const std::string& sha256,
            const Result& result) const;

  fs::path adjustments() const { return folder() / "adjustments.csv"; }

  fs::path job_folder(const std::string& job) const { return folder() / "slurm" / job; }
  GradingPlan plan(const std::string& job) const;
  void save(const std::string& job, const GradingPlan& plan) const;
  // Each task proposes its own environment, and the first proposal becomes the agreed one.
  void propose_environment(const std::string& job, const GradingEnvironment& environment) const;
  std::optional<GradingEnvironment> agreed_environment(const std::string& job) const;

  // Replaces a file anywhere in the output folder.
  void put(const fs::path& path, std::string_view text) const;

 private:
  fs::path output_;
};

}  // namespace warplab::classroom
