// Gives an answer the cases of one run, and keeps what comes of them.
#pragma once

#include "grade/run/lab_session.hpp"
#include "grade/run/run.hpp"

namespace warplab {

// Makes calls one by one, for a caller that chooses each case by what the last one did. It starts a
// new process for the answer when the last one has ended, or is running low on resources.
class CaseRunner {
 public:
  // It ignores the run's own cases.
  CaseRunner(const Answer& answer, const Run& run);

  // The reference lasts until the next call.
  const CallResult& call(const Case& test);
  std::span<const sim::LaunchShape> launches_of_last_call() const { return launches_; }
  const CaseData& data_of_last_call() const { return data_; }

  bool has_budget() const { return spent_ < run().budget; }
  const Pace& pace() const { return result_.pace; }

  // Makes the next call the first of a new process.
  void end_process();
  RunResult finish();

 private:
  const Run& run() const { return result_.run; }
  bool is_beyond_budget(const Case& test) const;
  bool prepare(const Case& test);
  void make_call(CallResult& call);
  void count(const CallResult& call);
  bool excuse_early_end(bool had_enough_time);

  const Answer& answer_;
  CaseData data_;
  std::unique_ptr<LabSession> session_;
  std::vector<sim::LaunchShape> launches_;
  Effort spent_ = 0;
  RunResult result_;
};

// After a case has failed, the others of its group are left out, except in a required run whose
// process is still alive.
RunResult execute(const Answer& answer, const Run& run);

}  // namespace warplab
