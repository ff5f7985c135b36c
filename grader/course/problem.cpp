#include "course/problem.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/fault.hpp"

namespace warplab {
namespace {

template <typename Function>
void find_function(Function& function, void* library, const std::string& name) {
  function = reinterpret_cast<Function>(dlsym(library, name.c_str()));
  if (function == nullptr) {
    throw Fault(fmt::format(
        "the lab's cases.cpp does not define {} as <warplab/problem.hpp> declares it", name));
  }
}

Case::Parameter checked_parameter(const problem::Parameter& given, size_t count) {
  if (count > kMaxParameters)
    throw Fault(fmt::format("the lab's cases.cpp gives a case over {} parameters", kMaxParameters));
  if (std::string_view(given.name).size() >= sizeof Call::Parameter::name)
    throw Fault(fmt::format("in the lab's cases.cpp, the name '{}' is too long", given.name));
  Case::Parameter parameter{given.name, given.value};
  if (given.words != nullptr) parameter.words = given.words;
  return parameter;
}

class CaseList final : public problem::Cases {
 public:
  explicit CaseList(int warp_size) : warp_size_(warp_size) {}

  void add(Tier tier, std::initializer_list<problem::Parameter> parameters) override {
    Case& test = cases.emplace_back();
    test.tier = tier;
    test.warp_size = warp_size_;
    test.ordinal = cases.size();
    for (const problem::Parameter& parameter : parameters)
      test.parameters.push_back(checked_parameter(parameter, parameters.size()));
  }

  int warp_size() const override { return warp_size_; }

  std::vector<Case> cases;

 private:
  int warp_size_;
};

class FormList final : public problem::Domain {
 public:
  void add(std::initializer_list<problem::Range> parameters,
           std::initializer_list<problem::Elements> inputs) override {
    for (const problem::Range& range : parameters) {
      if (range.first.value > range.most)
        throw Fault(fmt::format("the lab's domain gives '{}' an empty range", range.first.name));
    }
    forms.push_back({parameters, inputs});
  }

  std::vector<Form> forms;
};

// A slip in the domain would otherwise fail right answers, or search nothing without a word.
void check_form(const Problem& problem, const Form& form) {
  const std::vector<Buffer> buffers = problem.buffers(smallest_case(form, 32));
  for (const problem::Elements& input : form.inputs) {
    const auto buffer = std::ranges::find(buffers, input.buffer, &Buffer::name);
    if (buffer == buffers.end() || !buffer->is_filled())
      throw Fault(fmt::format("the lab's domain names '{}', which is not an input", input.buffer));
    const uint64_t bytes = buffer->element_bytes;
    const bool fits = input.type == problem::Elements::kReal
                          ? bytes == 4 || bytes == 8
                          : bytes <= 8 && input.most - input.least < std::ldexp(1, 8 * bytes);
    if (!fits || input.least > input.most)
      throw Fault(fmt::format("the lab's domain gives '{}' values that do not fit its elements",
                              input.buffer));
  }
}

class BufferList final : public problem::Buffers {
 public:
  explicit BufferList(const Case& test) : test_(test) {}

  void add(const problem::Buffer& buffer) override {
    constexpr long long kMaxBufferBytes = 1LL << 36;
    if (buffers.size() == kMaxBuffers)
      throw Fault(fmt::format("the lab's cases.cpp lists over {} buffers", kMaxBuffers));
    if (buffer.count < 0 || buffer.element_bytes < 1 ||
        buffer.count > kMaxBufferBytes / buffer.element_bytes) {
      throw Fault(fmt::format("the lab's cases.cpp gives the buffer '{}' {} elements for {}",
                              buffer.name, buffer.count, describe(test_)));
    }
    const auto element_bytes = static_cast<uint64_t>(buffer.element_bytes);
    buffers.push_back({buffer.name, buffer.role, element_bytes, element_bytes * buffer.count,
                       buffer.repeatable && buffer.role == Role::kInput});
  }

  std::vector<Buffer> buffers;

 private:
  const Case& test_;
};

uint64_t bytes_without_scratch(const std::vector<Buffer>& buffers) {
  uint64_t bytes = 0;
  for (const Buffer& buffer : buffers) bytes += buffer.role == Role::kScratch ? 0 : buffer.bytes;
  return bytes;
}

}  // namespace

std::string_view name_of(Tier tier) {
  constexpr std::array<std::string_view, 4> kNames = {"checked", "sweep", "ladder", "timed"};
  return kNames.at(static_cast<size_t>(tier));
}

std::optional<int> Case::find(std::string_view parameter) const {
  for (const Parameter& own : parameters) {
    if (own.name == parameter) return own.value;
  }
  return std::nullopt;
}

int Case::operator[](const char* parameter) const {
  if (const std::optional<int> value = find(parameter)) return *value;
  throw Fault(fmt::format("the lab's cases.cpp asks for '{}', but the case has only {}", parameter,
                          describe(*this)));
}

std::string describe(const Case& test) {
  std::string text;
  for (const auto& [name, value, words] : test.parameters) {
    const std::string part = words ? *words : fmt::format("{} = {}", name, value);
    text += (text.empty() || part.empty() ? "" : ", ") + part;
  }
  return text;
}

const problem::Elements* Form::elements_of(const std::string& buffer) const {
  const auto found = std::ranges::find(inputs, buffer, &problem::Elements::buffer);
  return found == inputs.end() ? nullptr : &*found;
}

Case smallest_case(const Form& form, int warp_size) {
  Case test;
  test.tier = Tier::kLadder;
  test.warp_size = warp_size;
  for (const problem::Range& range : form.parameters)
    test.parameters.push_back(checked_parameter(range.first, form.parameters.size()));
  return test;
}

Call call_for(const Case& test) {
  Call call{test.find("n").value_or(0), static_cast<Values>(test.find("values").value_or(0))};
  for (size_t i = 0; i < test.parameters.size(); ++i) {
    test.parameters[i].name.copy(call.parameters[i].name, sizeof Call::Parameter::name - 1);
    call.parameters[i].value = test.parameters[i].value;
  }
  return call;
}

// The library is never closed, since findings point to the strings of the Sections in it.
Problem::Problem(const fs::path& shared_library) {
  void* library = dlopen(fs::absolute(shared_library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Fault(std::string("cannot load the lab's cases: ") + dlerror());
  find_function(list_cases_, library, "list_cases");
  find_function(list_buffers_, library, "list_buffers");
  find_function(fill_inputs_, library, "fill_inputs");
  find_function(judge_, library, "judge");
  least_work_ = reinterpret_cast<decltype(least_work_)>(dlsym(library, "least_work"));

  FormList forms;
  if (auto* state =
          reinterpret_cast<decltype(&problem::state_domain)>(dlsym(library, "state_domain")))
    state(forms);
  domain_ = std::move(forms.forms);
  for (const Form& form : domain_) check_form(*this, form);

  for (const int warp_size : {32, 64}) {
    CaseList list(warp_size);
    list_cases_(list);
    if (std::ranges::count(list.cases, Tier::kChecked, &Case::tier) == 0)
      throw Fault("the lab's cases.cpp lists no case in the checked tier");
    for (Case& test : list.cases) {
      measure(test);
      if (test.tier <= Tier::kSweep) small_bytes_ = std::max(small_bytes_, test.bytes);
      largest_bytes_ = std::max(largest_bytes_, test.bytes);
      largest_product_ = std::max(largest_product_, product_of_sizes(test));
    }
    listed_[warp_size / 64] = std::move(list.cases);
  }
}

std::vector<Case> Problem::cases(Tier tier, int warp_size) const {
  std::vector<Case> cases;
  for (const Case& test : listed_[warp_size / 64]) {
    if (test.tier == tier) cases.push_back(test);
  }
  return cases;
}

void Problem::measure(Case& test) const {
  const std::vector<Buffer> all = buffers(test);
  test.bytes = bytes_without_scratch(all);
  test.is_round = std::ranges::all_of(all, [](const Buffer& buffer) {
    const uint64_t length = buffer.bytes / buffer.element_bytes;
    return buffer.role != Role::kInput || (length >= 256 && std::has_single_bit(length));
  });
  test.units = std::max(1.0, work_of(test, all).units);
}

const Form* Problem::form_of(const Case& test) const {
  const auto form = std::ranges::find_if(domain_, [&](const Form& any) {
    return std::ranges::equal(any.parameters, test.parameters,
                              [](const auto& range, const auto& own) {
                                return own.name == range.first.name &&
                                       own.value >= range.first.value && own.value <= range.most;
                              });
  });
  return form == domain_.end() ? nullptr : &*form;
}

double Problem::product_of_sizes(const Case& test) const {
  double product = 1;
  for (const Case::Parameter& parameter : test.parameters) {
    const auto is_size = [&](const Form& form) {
      return std::ranges::any_of(form.parameters, [&](const problem::Range& range) {
        return range.kind == problem::Range::kSize && parameter.name == range.first.name;
      });
    };
    if (std::ranges::any_of(domain_, is_size)) product *= std::max(1, parameter.value);
  }
  return product;
}

bool Problem::admit(Case& test) const {
  if (form_of(test) == nullptr || product_of_sizes(test) > largest_product_) return false;
  test.ordinal = 0;
  if (test.tier != Tier::kChecked) test.tier = Tier::kLadder;
  measure(test);
  return test.bytes <= largest_bytes_;
}

Case Problem::timed_case(int warp_size) const {
  const std::vector<Case> timed = cases(Tier::kTimed, warp_size);
  if (timed.empty()) {
    throw Fault(
        "the lab's cases.cpp lists no case in the timed tier, which its speed or one of its rules "
        "needs");
  }
  return timed.front();
}

std::vector<Buffer> Problem::buffers(const Case& test) const {
  BufferList list(test);
  list_buffers_(test, list);
  if (list.buffers.empty())
    throw Fault("the lab's cases.cpp lists no buffer for " + describe(test));
  return std::move(list.buffers);
}

problem::Work Problem::least_work(const Case& test) const { return work_of(test, buffers(test)); }

problem::Work Problem::work_of(const Case& test, const std::vector<Buffer>& all) const {
  const uint64_t elements = all.front().bytes / all.front().element_bytes;
  problem::Work work{.bytes = static_cast<double>(bytes_without_scratch(all)),
                     .units = static_cast<double>(elements)};
  if (least_work_ != nullptr) least_work_(test, work);
  return work;
}

}  // namespace warplab
