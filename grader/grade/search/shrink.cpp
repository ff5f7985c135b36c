#include "grade/search/shrink.hpp"

#include <algorithm>
#include <bit>

#include "grade/run/case_runner.hpp"

namespace warplab {
namespace {

constexpr Effort kEffortOfATrial = 30'000;  // apart from its kernels
constexpr Effort kEffortOfAProcess = 1'500'000;

// Rising. A fault tends to show just past a power of two, or at sizes with the same remainder or
// the same divisor. The rest close in on the size by halves.
std::set<int64_t> sizes_below(int64_t size, int64_t least) {
  std::set<int64_t> sizes;
  for (int64_t step = 0; step < 8; ++step) sizes.insert(least + step);
  for (int64_t power = 2; power < 2 * size; power *= 2) {
    sizes.insert({power - 1, power, power + 1, size % power, size % power + power, size - power / 2,
                  size / power * power, size / power});
  }
  for (const int64_t offset : {-1, 0, 1}) {
    const int64_t whole = size - offset;
    for (int64_t divisor = 2; divisor * divisor <= whole; ++divisor) {
      if (whole % divisor == 0) sizes.insert({divisor + offset, whole / divisor + offset});
    }
  }
  std::erase_if(sizes, [&](int64_t any) { return any < least || any >= size; });
  return sizes;
}

std::vector<Layer> plainer_layers(const Layer& layer) {
  std::vector<Layer> layers;
  const auto add = [&]() -> Layer& { return layers.emplace_back(layer); };
  const bool is_constant = layer.values.size() == 1;
  std::vector<double> constants = {1, 0};
  if (is_constant && (layer.values[0] == 0 || layer.values[0] == 1)) constants.clear();
  if (!is_constant) constants.insert(constants.end(), layer.values.begin(), layer.values.end());
  for (const double value : constants)
    add() = {{value}, Layer::kInTurn, 1, layer.first, layer.last, layer.every};
  if (layer.source == Layer::kAtRandom) add().source = Layer::kInTurn;
  if (layer.hold > 1) add().hold = 1;
  if (layer.covers_all()) return layers;

  if (layer.every != 0) add().every = 0;
  const bool is_open = layer.last == Layer::kEnd;
  for (uint64_t shift = std::bit_floor(layer.first); shift > 0; shift /= 2) {
    Layer& earlier = add();
    earlier.first -= shift;
    earlier.last -= is_open ? 0 : shift;
    if (earlier.covers_all()) layers.pop_back();
  }
  if (is_open || layer.first == layer.last) return layers;
  add().last = (layer.first + layer.last) / 2;
  add().first = (layer.first + layer.last) / 2 + 1;
  return layers;
}

void add_plainer_patterns(std::vector<Case>& cases, const Case& test) {
  const auto add = [&](size_t which, const std::vector<Layer>& layers) {
    std::vector<Pattern> patterns = test.patterns;
    patterns[which].layers = layers;
    std::erase_if(patterns, [](const Pattern& any) { return any.layers.empty(); });
    cases.emplace_back(test).patterns = patterns;
  };
  for (size_t which = 0; which < test.patterns.size(); ++which) {
    const std::vector<Layer>& layers = test.patterns[which].layers;
    const auto with_layer = [&](size_t i, const std::optional<Layer>& layer) {
      std::vector<Layer> others = layers;
      if (layer) others[i] = *layer;
      if (!layer) others.erase(others.begin() + static_cast<ptrdiff_t>(i));
      add(which, others);
    };
    add(which, {});
    if (const Layer& top = layers.back(); !top.covers_all())
      add(which, {{top.values, top.source, top.hold}});
    // All ones are plainer than the lab's own values, so the base is not dropped from under a
    // patch.
    for (size_t i = layers.front().covers_all() ? 1 : 0; i < layers.size(); ++i) with_layer(i, {});
    if (!layers.front().covers_all()) {
      std::vector<Layer> on_ones = layers;
      on_ones.insert(on_ones.begin(), Layer{{1}});
      add(which, on_ones);
    }
    for (size_t i = 0; i < layers.size(); ++i) {
      for (const Layer& plainer : plainer_layers(layers[i])) with_layer(i, plainer);
    }
  }
}

// Those that gain most come first.
std::vector<Case> plainer_cases(const Problem& problem, const Case& test) {
  std::vector<Case> cases;
  const Form* form = problem.form_of(test);
  for (size_t i = 0; form != nullptr && i < form->parameters.size(); ++i) {
    const problem::Range& range = form->parameters[i];
    const int value = test.parameters[i].value;
    if (range.kind == problem::Range::kNumber && value != 0)
      cases.emplace_back(test).parameters[i].value = 0;
    if (range.kind != problem::Range::kSize) continue;
    for (const int64_t size : sizes_below(value, range.first.value))
      cases.emplace_back(test).parameters[i].value = static_cast<int>(size);
  }
  add_plainer_patterns(cases, test);
  // Under a pattern, the parameters that choose the lab's own values often make no difference.
  const Form* first = form == nullptr ? nullptr : &problem.domain().front();
  if (test.is_patterned() && form != first && form->parameters.size() == first->parameters.size() &&
      form->inputs.size() == first->inputs.size()) {
    Case& usual = cases.emplace_back(test);
    for (size_t i = 0; i < form->parameters.size(); ++i) {
      if (first->parameters[i].kind == problem::Range::kFixed)
        usual.parameters[i] = smallest_case(*first, test.warp_size).parameters[i];
    }
  }
  std::erase_if(cases, [&](Case& any) { return !problem.admit(any); });

  // The sweep runs in mixed order, so some of its smaller cases have not been tried.
  if (test.is_listed() && test.tier == Tier::kSweep) {
    for (const Case& listed : problem.cases(Tier::kSweep, test.warp_size)) {
      if (listed.bytes < test.bytes) cases.push_back(listed);
    }
  }
  std::ranges::stable_sort(cases, {}, &Case::bytes);
  return cases;
}

class Shrinker {
 public:
  Shrinker(const Answer& answer, const RunResult& result, const Finding& finding, Effort budget)
      : answer_(answer), run_(result.run), finding_(finding), budget_(budget) {
    run_.card = nullptr;
    run_.pace = {};
  }

  std::optional<RunResult> run(std::span<const CallResult> history) {
    const Case& failing = history.back().test;
    if (!try_alone({failing})) find_earlier_call(history);
    if (!best_) return std::nullopt;
    for (size_t position = calls_.size(); position-- > 0;) {
      while (improve(position)) {
      }
    }
    return best_;
  }

 private:
  bool is_wrong_result() const { return finding_.kind == Kind::kWrongResult; }

  // Runs the calls in a fresh process, and keeps them if the last is the first to show the finding.
  bool try_alone(const CaseSequence& calls) {
    RunResult result = execute(answer_, run_.with(calls));
    spent_ += kEffortOfAProcess;
    for (const CallResult& call : result.calls) spent_ += call.effort;
    const auto shows = [&](const Finding& any) {
      return any.call + 1 == calls.size() && (is_wrong_result() || same_fault(any, finding_));
    };
    if (is_wrong_result() ? !result.wrong || !shows(result.wrong->finding)
                          : std::ranges::none_of(result.findings, shows))
      return false;
    calls_ = calls;
    best_ = std::move(result);
    return true;
  }

  // State is mostly left by the call before, by the first call or by the largest.
  void find_earlier_call(std::span<const CallResult> history) {
    const std::span<const CallResult> earlier = history.first(history.size() - 1);
    if (earlier.empty()) return;
    const CallResult& largest = *std::ranges::max_element(
        earlier, {}, [](const CallResult& any) { return any.test.bytes; });
    for (const CallResult* call : {&earlier.back(), &earlier.front(), &largest}) {
      if (try_alone({call->test, history.back().test})) return;
    }
    // It can take this many calls for the last buffer to move: see SessionSetup.
    constexpr size_t kLongestSequence = 2 + kMaxBuffers;
    CaseSequence last_few = {earlier.back().test, history.back().test};
    while (last_few.size() < std::min(history.size(), kLongestSequence)) {
      last_few.insert(last_few.begin(), history[history.size() - 1 - last_few.size()].test);
      if (try_alone(last_few)) return;
    }
  }

  // One process tries all the candidates, and only one that fails there gets a process of its own.
  bool improve(size_t position) {
    const CallResult now = best_.value().calls[position];
    CaseRunner scout(answer_, run_);
    for (const Case& test : plainer_cases(answer_.problem, now.test)) {
      // A call that was stopped may have used all that it was allowed.
      const double effort = (now.verdict == CallResult::kStopped ? 20e6 : 0) +
                            static_cast<double>(now.effort) * test.units / now.test.units;
      if (static_cast<double>(spent_) + effort > static_cast<double>(budget_)) break;
      if (!tried_.insert(key_of(position, test)).second) continue;
      CaseSequence calls = calls_;
      calls[position] = test;
      if (calls.size() == 1) {
        const CallResult& call = scout.call(test);
        spent_ += kEffortOfATrial + call.effort + test.bytes / 2;
        if (call.verdict == CallResult::kStopped) spent_ += static_cast<Effort>(effort);
        if (is_wrong_result() ? call.verdict != CallResult::kWrong : !call.has_error) continue;
      }
      if (try_alone(calls)) return true;
    }
    return false;
  }

  static std::string key_of(size_t position, const Case& test) {
    std::string key = std::to_string(position);
    for (const Case::Parameter& own : test.parameters) key += "," + std::to_string(own.value);
    for (const Pattern& pattern : test.patterns) key += "," + pattern.buffer + to_text(pattern);
    return key;
  }

  const Answer& answer_;
  Run run_;
  const Finding& finding_;
  Effort budget_;
  Effort spent_ = 0;
  std::set<std::string> tried_;
  CaseSequence calls_;
  std::optional<RunResult> best_;
};

}  // namespace

std::optional<RunResult> shrink(const Answer& answer, const RunResult& result,
                                const Finding& finding, Effort budget) {
  if (result.process_starts.empty()) return std::nullopt;
  const size_t start = *(std::ranges::upper_bound(result.process_starts, finding.call) - 1);
  std::vector<CallResult> history;
  for (const CallResult& call : std::span(result.calls).first(finding.call + 1).subspan(start)) {
    if (call.verdict != CallResult::kLeftOut) history.push_back(call);
  }
  if (history.empty()) return std::nullopt;
  return Shrinker(answer, result, finding, budget).run(history);
}

}  // namespace warplab
