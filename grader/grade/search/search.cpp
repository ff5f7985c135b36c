#include "grade/search/search.hpp"

#include <algorithm>

#include "grade/run/case_runner.hpp"
#include "grade/search/values.hpp"

namespace warplab {
namespace {

// What a call takes apart from its kernels, and what filling and judging a unit of it takes.
constexpr Effort kEffortOfACall = 25'000;
constexpr double kEffortOfAByte = 0.5;

// State that is left from call to call may depend on which call came first.
constexpr size_t kCallsInAProcess = 250;

class Search {
 public:
  Search(const Answer& answer, const Run& run, const Landmarks& landmarks, bool stops_at_errors)
      : problem_(answer.problem),
        run_(run),
        stops_at_errors_(stops_at_errors),
        runner_(answer, run),
        dice_(run.warp_size),
        sizes_(landmarks, run.warp_size, dice_),
        values_(landmarks, sizes_, dice_) {}

  RunResult run() {
    while (spent_ < run_.budget && runner_.has_budget()) {
      std::optional<Case> test = draw();
      spent_ += kEffortOfACall / 10;
      if (test && !try_case(*test)) break;
    }
    return runner_.finish();
  }

  const std::vector<CallResult>& kept() const { return kept_; }

 private:
  // Returns whether to go on.
  bool try_case(const Case& test) {
    if (++calls_ % kCallsInAProcess == 0) runner_.end_process();
    const CallResult& call = runner_.call(test);
    spent_ += call.effort + kEffortOfACall +
              static_cast<Effort>(kEffortOfAByte * static_cast<double>(test.bytes));
    if (call.verdict == CallResult::kLeftOut) return true;
    cheapest_ = std::min(cheapest_, call.effort);
    last_ = test;
    // In a later process all code is new again.
    const bool is_warm = calls_ < kCallsInAProcess || calls_ % kCallsInAProcess > 40;
    if (call.is_new_ground && is_warm) kept_.push_back(call);
    return !call.failed() && !(stops_at_errors_ && call.has_error);
  }

  std::optional<Case> draw() {
    Case test;
    const int way = dice_.weighted({72, kept_.empty() ? 0 : 18, last_ ? 10 : 0});
    if (way == 0) {
      const Form& form =
          dice_.percent(25) ? problem_.domain().front() : dice_.among(problem_.domain());
      test = smallest_case(form, run_.warp_size);
      sizes_.draw(form, test);
      values_.draw_numbers(form, test);
    } else {
      test = way == 1 ? dice_.among(kept_).test : last_.value();
      if (dice_.percent(60)) sizes_.nudge(*problem_.form_of(test), test);
    }
    if (!problem_.admit(test) || !is_affordable(test)) return std::nullopt;
    if (way == 0 ? dice_.percent(70) : dice_.percent(50))
      values_.draw_patterns(problem_, *problem_.form_of(test), test);
    return test;
  }

  // A case that costs twice as much is taken half as often, so each order of size gets an equal
  // share of the budget.
  bool is_affordable(const Case& test) {
    const double each =
        last_ ? static_cast<double>(runner_.pace().effort - cheapest_) / runner_.pace().units : 0;
    const double effort = test.units * (runner_.pace().units < 1024 ? 2 : each) +
                          kEffortOfAByte * static_cast<double>(test.bytes);
    const double usual =
        std::max(3.0 * kEffortOfACall, last_ ? 3.0 * static_cast<double>(cheapest_) : 0);
    return effort < static_cast<double>(run_.budget) / 16 && dice_.chance(usual / effort);
  }

  const Problem& problem_;
  Run run_;
  bool stops_at_errors_;
  CaseRunner runner_;
  search::Dice dice_;
  search::SizeDrawer sizes_;
  search::ValueDrawer values_;

  Effort spent_ = 0;
  Effort cheapest_ = UINT64_MAX;
  size_t calls_ = 0;
  std::optional<Case> last_;
  std::vector<CallResult> kept_;
};

}  // namespace

std::vector<RunResult> search_for_failure(const Answer& answer, const Plan& plan, int warp_size,
                                          const std::string& source, bool stops_at_errors) {
  std::vector<RunResult> results;
  const auto goes_on_after = [&](RunResult result) {
    const RunResult& last = results.emplace_back(std::move(result));
    return last.is_right() && !(stops_at_errors && has_errors(last.findings));
  };
  const Landmarks landmarks = find_landmarks(answer, plan, warp_size, source);
  const Run run = plan.search(warp_size);
  Search search(answer, run, landmarks, stops_at_errors);
  if (!goes_on_after(search.run())) return results;

  Run edges = run.with(search::cases_at_boundaries(answer.problem, landmarks, warp_size));
  edges.budget /= 2;
  if (!goes_on_after(execute(answer, edges))) return results;

  Run axes = run.with(search::cases_along_each_size(answer.problem, landmarks, warp_size));
  axes.budget /= 3;
  if (!goes_on_after(execute(answer, axes))) return results;

  Run plain = run.with(search::cases_of_one_value(answer.problem, landmarks, warp_size));
  plain.budget /= 4;
  plain.lets_blocks_overtake = false;
  if (!goes_on_after(execute(answer, plain))) return results;

  // The kept cases run again with every block watched, in other orders, and optimised.
  Run again = run;
  again.budget /= 8;
  again.sample_instructions = plan.checked(warp_size).sample_instructions;
  for (const CallResult& call : search.kept()) again.cases.push_back(call.test);
  std::ranges::stable_sort(again.cases, {}, &Case::units);
  if (!goes_on_after(execute(answer, again))) return results;
  std::vector<Run> others = plan.other_orders(results.back());
  if (warp_size == 32) others.emplace_back(again).code = Code::kOptimised;
  for (const Run& other : others) {
    if (!goes_on_after(execute(answer, other))) break;
  }
  return results;
}

}  // namespace warplab
