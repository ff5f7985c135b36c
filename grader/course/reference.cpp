#include <dlfcn.h>

#include "course/cases.hpp"
#include "system/fault.hpp"

namespace warplab {
namespace {

template <typename Function>
Function find_function(void* library, const std::string& name) {
  void* address = dlsym(library, name.c_str());
  if (address == nullptr) throw Fault("the lab's cases.cpp does not define " + name);
  return reinterpret_cast<Function>(address);
}

}  // namespace

Reference::Reference(const fs::path& shared_library) {
  void* library = dlopen(fs::absolute(shared_library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Fault(std::string("cannot load the lab's cases: ") + dlerror());
  library_ = std::shared_ptr<void>(library, dlclose);
  buffers_ = find_function<decltype(buffers_)>(library, "lab_buffers");
  reference_ = find_function<decltype(reference_)>(library, "lab_reference");
}

std::vector<Buffer> Reference::buffers(const Case& test) const {
  const Buffers all = buffers_(test);
  std::vector<Buffer> used(std::begin(all.list), std::end(all.list));
  while (!used.empty() && used.back().role == Role::kUnused) used.pop_back();
  for (const Buffer& buffer : used) {
    if (buffer.count < 0 || (buffer.count > 0 && buffer.name == nullptr)) {
      throw Fault("the lab's cases.cpp lists a buffer with no name or a negative size for " +
                  describe(test));
    }
  }
  return used;
}

void Reference::compute(const Case& test, const Call& host) const { reference_(test, host); }

void Reference::compute(const Case& test, Contents& contents) const {
  Call host{.n = test.n, .values = test.values, .buffers = {}};
  for (size_t i = 0; i < contents.size(); ++i) {
    host.buffers[i] = contents[i].empty() ? nullptr : contents[i].data();
  }
  compute(test, host);
}

}  // namespace warplab
