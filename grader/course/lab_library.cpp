#include "course/lab_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <warplab/call.hpp>

#include "base/crash_guard.hpp"

namespace warplab {
namespace {

constexpr int kSecondsForAFunction = 60;

// Gives one of the interface's classes its files.
template <typename Interface>
class WithFiles : public Interface {
 public:
  explicit WithFiles(DataFiles& files) : files_(files) {}

  problem::Span<const double> numbers_in(const char* file) const override {
    const std::vector<double>& numbers = files_.numbers_in(file);
    return {numbers.data(), std::ssize(numbers), std::ssize(numbers) - 1};
  }

 protected:
  ~WithFiles() = default;

 private:
  problem::Span<const char> bytes_of(const char* file, int element_bytes) const override {
    const std::string& bytes = files_.bytes_of(file);
    if (bytes.size() % element_bytes != 0) {
      throw Fault(fmt::format("it reads '{}' as elements of {} bytes, but that file has {}", file,
                              element_bytes, bytes.size()));
    }
    return {bytes.data(), std::ssize(bytes)};
  }

  DataFiles& files_;
};

class CaseView final : public WithFiles<problem::Case> {
 public:
  CaseView(const warplab::Case& test, DataFiles& files) : WithFiles(files), test_(test) {
    tier = test.tier;
    warp_size = test.warp_size;
    is_patterned = test.is_patterned();
  }

  int operator[](const char* parameter) const override { return test_[parameter]; }

 private:
  const warplab::Case& test_;
};

void check_parameter(const problem::Parameter& given, size_t count) {
  if (count > kMaxParameters)
    throw Fault(fmt::format("it gives a case over {} parameters", kMaxParameters));
  if (std::string_view(given.name).size() >= sizeof Call::Parameter::name)
    throw Fault(fmt::format("the name '{}' is too long", given.name));
}

class CaseList final : public WithFiles<problem::Cases> {
 public:
  CaseList(int warp_size, DataFiles& files) : WithFiles(files), warp_size_(warp_size) {}

  void add(Tier tier, std::initializer_list<problem::Parameter> parameters) override {
    Case test{.tier = tier, .warp_size = warp_size_, .ordinal = cases.size() + 1};
    for (const problem::Parameter& parameter : parameters) {
      check_parameter(parameter, parameters.size());
      test.parameters.push_back(parameter_from(parameter));
    }
    cases.push_back(std::move(test));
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
      check_parameter(range.first, parameters.size());
      if (range.first.value > range.most)
        throw Fault(fmt::format("it gives '{}' an empty range", range.first.name));
    }
    forms.push_back({parameters, inputs});
  }

  std::vector<Form> forms;
};

class BufferList final : public problem::Buffers {
 public:
  void add(const problem::Buffer& buffer) override {
    constexpr long long kMaxBufferBytes = 1LL << 36;
    if (buffers.size() == kMaxBuffers)
      throw Fault(fmt::format("it lists over {} buffers", kMaxBuffers));
    if (buffer.count < 0 || buffer.element_bytes < 1 ||
        buffer.count > kMaxBufferBytes / buffer.element_bytes)
      throw Fault(fmt::format("it gives the buffer '{}' {} elements", buffer.name, buffer.count));
    const auto element_bytes = static_cast<uint64_t>(buffer.element_bytes);
    buffers.push_back({buffer.name, buffer.role, element_bytes, element_bytes * buffer.count,
                       buffer.repeatable && buffer.role == Role::kInput, buffer.on_host});
  }

  std::vector<Buffer> buffers;
};

}  // namespace

// The library is never closed, since findings point to the strings of the Sections in it.
LabLibrary::LabLibrary(const LabLibraryFiles& files)
    : files_(files),
      handle_(dlopen(fs::absolute(files.shared_library).c_str(), RTLD_NOW | RTLD_LOCAL)),
      data_(files.data_folders) {
  if (handle_ == nullptr)
    throw LabFault(files.lab, std::string("its cases.cpp cannot be loaded: ") + dlerror());
  for (const char* name : {files.lists_hidden_cases ? "list_hidden_cases" : "list_cases",
                           "list_buffers", "fill_inputs", "judge"}) {
    if (dlsym(handle_, name) != nullptr) continue;
    throw LabFault(files.lab,
                   fmt::format("its cases.cpp does not define {} as <warplab/problem.hpp> declares "
                               "it",
                               name));
  }
}

template <typename Function>
Function* LabLibrary::find(const char* name) const {
  return reinterpret_cast<Function*>(dlsym(handle_, name));
}

LabFault LabLibrary::fault_in(std::string_view function, std::string_view what) const {
  return {files_.lab, fmt::format("in {} of its cases.cpp, {}", function, what)};
}

void LabLibrary::guarded(const char* function, const Case* test,
                         const std::function<void()>& call) const {
  std::optional<std::string> failure;
  try {
    failure = crash_of(call, kSecondsForAFunction);
  } catch (const Fault& misuse) {
    failure = misuse.what();
  } catch (const problem::BadIndex& bad) {
    failure = fmt::format("it uses element {} of an array of {}", bad.index, bad.size);
  } catch (const std::exception& error) {
    failure = fmt::format("it threw an exception: {}", error.what());
  } catch (...) {
    failure = "it threw an exception";
  }
  if (!failure) return;
  const char* which = files_.lists_hidden_cases ? "hidden case" : "case";
  throw fault_in(function, test == nullptr
                               ? *failure
                               : fmt::format("{} ({}: {})", *failure, which, describe(*test)));
}

std::vector<Case> LabLibrary::list_cases(int warp_size) const {
  const char* name = files_.lists_hidden_cases ? "list_hidden_cases" : "list_cases";
  CaseList list(warp_size, data_);
  auto* function = find<decltype(problem::list_cases)>(name);
  guarded(name, nullptr, [&] { function(list); });
  return std::move(list.cases);
}

std::vector<Form> LabLibrary::state_domain() const {
  FormList list;
  if (auto* function = find<decltype(problem::state_domain)>("state_domain"))
    guarded("state_domain", nullptr, [&] { function(list); });
  return std::move(list.forms);
}

std::vector<Buffer> LabLibrary::list_buffers(const Case& test) const {
  BufferList list;
  auto* function = find<decltype(problem::list_buffers)>("list_buffers");
  guarded("list_buffers", &test, [&] {
    function(CaseView(test, data_), list);
    if (list.buffers.empty()) throw Fault("it lists no buffer");
  });
  return std::move(list.buffers);
}

void LabLibrary::least_work(const Case& test, problem::Work& work) const {
  if (auto* function = find<decltype(problem::least_work)>("least_work"))
    guarded("least_work", &test, [&] { function(CaseView(test, data_), work); });
}

void LabLibrary::fill_inputs(const Case& test, const problem::Data& data, Random& random) const {
  const bool has_own = files_.lists_hidden_cases && dlsym(handle_, "fill_hidden_inputs") != nullptr;
  const char* name = has_own ? "fill_hidden_inputs" : "fill_inputs";
  auto* function = find<decltype(problem::fill_inputs)>(name);
  guarded(name, &test, [&] { function(CaseView(test, data_), data, random); });
}

void LabLibrary::judge(const Case& test, const problem::Data& data,
                       problem::Verdict& verdict) const {
  auto* function = find<decltype(problem::judge)>("judge");
  guarded("judge", &test, [&] { function(CaseView(test, data_), data, verdict); });
}

}  // namespace warplab
