#include "base/sandbox/process_usage.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <vector>

#include "base/files.hpp"

namespace warplab {
namespace {

// Positions in /proc/PID/stat, counted from the field after the program's name.
constexpr size_t kStateField = 0;
constexpr size_t kFlagsField = 6;
constexpr size_t kFirstTimeField = 11;  // user and system time, then the same for ended children
constexpr size_t kLastTimeField = 14;

// The kernel's PF_FORKNOEXEC. Until it calls exec, a child shows its parent's memory as its own.
constexpr uint64_t kHasNotCalledExec = 0x40;

std::string read_proc_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::vector<std::string> stat_fields(const fs::path& folder) {
  // The name stands in parentheses, and may hold any character.
  const std::string stat = read_proc_file(folder / "stat");
  std::istringstream rest(stat.substr(stat.rfind(')') + 1));
  std::vector<std::string> fields(kLastTimeField + 1, "0");
  for (std::string& field : fields) rest >> field;
  return fields;
}

uint64_t bytes_in_status(const std::string& status, const std::string& name) {
  const size_t start = status.find("\n" + name + ":");
  if (start == std::string::npos) return 0;
  return std::strtoull(&status[start + name.size() + 2], nullptr, 10) * 1024;
}

void add_usage(pid_t process, ProcessUsage& total) {
  // A parent is read before its children, so that one that ends meanwhile is not counted twice.
  const fs::path folder = fs::path("/proc") / std::to_string(process);
  const std::vector<std::string> fields = stat_fields(folder);
  for (size_t i = kFirstTimeField; i <= kLastTimeField; ++i) {
    const int64_t ticks = std::strtoll(fields[i].c_str(), nullptr, 10);
    total.cpu_time += std::chrono::microseconds(ticks * 1'000'000 / sysconf(_SC_CLK_TCK));
  }

  std::string status;
  std::vector<pid_t> children;
  std::error_code error;
  for (fs::directory_iterator thread(folder / "task", error), end; !error && thread != end;
       thread.increment(error)) {
    const char state = stat_fields(thread->path())[kStateField].front();
    if (state == 'R' || state == 'T' || state == 't') total.is_awake = true;
    // A main thread that has ended before the others shows no memory.
    if (status.empty() && state != 'Z') status = read_proc_file(thread->path() / "status");
    std::istringstream list(read_proc_file(thread->path() / "children"));
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  if ((std::strtoull(fields[kFlagsField].c_str(), nullptr, 10) & kHasNotCalledExec) == 0) {
    total.peak_resident_bytes +=
        std::max(bytes_in_status(status, "VmHWM"), bytes_in_status(status, "VmRSS"));
    total.address_space_bytes += bytes_in_status(status, "VmSize");
  }
  for (const pid_t child : children) add_usage(child, total);
}

}  // namespace

ProcessUsage usage_of(pid_t process) {
  ProcessUsage total;
  add_usage(process, total);
  return total;
}

bool is_own_thread_runnable(pid_t thread) {
  return stat_fields(fs::path("/proc/self/task") / std::to_string(thread))[kStateField] == "R";
}

}  // namespace warplab
