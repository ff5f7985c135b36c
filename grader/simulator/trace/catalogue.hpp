// Interns the source lines and the buffers of a trace: it adds each to Trace::places or
// Trace::buffers when it first appears, and returns its index.
#pragma once

#include <unordered_map>

#include "simulator/checkers/findings.hpp"
#include "simulator/exec/observer.hpp"
#include "simulator/trace/trace.hpp"

namespace warplab::sim {

class Catalogue {
 public:
  Catalogue(Trace& trace, const Findings& findings) : trace_(trace), findings_(findings) {}

  uint32_t place_of(Site site);
  bool has_line(uint32_t place) const { return trace_.places[place].line > 0; }

  uint32_t buffer_of(const Access& access);
  // Describes the instruction's part in the access, and what the lanes in `lanes` move.
  TracedOperation operation_of(const Access& access, Mask lanes);
  std::optional<uint32_t> buffer_at(uint64_t address) const;

 private:
  uint32_t array_of(const Access& access);

  Trace& trace_;
  const Findings& findings_;
  std::unordered_map<Site, uint32_t> by_site_;
  std::map<std::pair<Site, SourceLine>, uint32_t> by_call_and_line_;
  std::unordered_map<uint64_t, uint32_t> by_address_;
  std::map<std::tuple<uint64_t, std::string, const ptx::DataType*>, uint32_t> arrays_;
};

}  // namespace warplab::sim
