#include "course/problem.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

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

// Collects the cases of one tier, and numbers them among those of all tiers.
class CaseList final : public problem::Cases {
 public:
  CaseList(Tier wanted, int warp_size) : wanted_(wanted), warp_size_(warp_size) {}

  void add(Tier tier, std::initializer_list<problem::Parameter> parameters) override {
    ++added_;
    if (tier != wanted_) return;
    if (parameters.size() > kMaxParameters)
      throw Fault(
          fmt::format("the lab's cases.cpp gives a case over {} parameters", kMaxParameters));
    Case& test = cases.emplace_back();
    test.tier = tier;
    test.warp_size = warp_size_;
    test.ordinal = added_;
    for (const auto& [name, value, words] : parameters) {
      if (std::string_view(name).size() >= sizeof Call::Parameter::name)
        throw Fault(fmt::format("in the lab's cases.cpp, the name '{}' is too long", name));
      test.parameters.push_back({name, value, words != nullptr ? words : ""});
    }
  }

  int warp_size() const override { return warp_size_; }

  std::vector<Case> cases;

 private:
  Tier wanted_;
  int warp_size_;
  uint64_t added_ = 0;
};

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
    if (!text.empty()) text += ", ";
    text += words.empty() ? fmt::format("{} = {}", name, value) : words;
  }
  return text;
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
}

std::vector<Case> Problem::cases(Tier tier, int warp_size) const {
  CaseList list(tier, warp_size);
  list_cases_(list);
  if (tier == Tier::kChecked && list.cases.empty())
    throw Fault("the lab's cases.cpp lists no case in the checked tier");
  for (Case& test : list.cases) test.bytes = bytes_without_scratch(buffers(test));
  return std::move(list.cases);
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

problem::Work Problem::least_work(const Case& test) const {
  const std::vector<Buffer> all = buffers(test);
  const uint64_t elements = all.front().bytes / all.front().element_bytes;
  problem::Work work{.bytes = static_cast<double>(bytes_without_scratch(all)),
                     .units = static_cast<double>(elements)};
  if (least_work_ != nullptr) least_work_(test, work);
  return work;
}

}  // namespace warplab
