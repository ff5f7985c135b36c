#include "grade/run/lab_reader.hpp"

namespace warplab {
namespace {

advice::Technique forbidden_by(const Rule& rule) {
  using advice::Technique;
  if (!rule.at_most) return Technique::kNone;
  if (rule.counter == Counter::kLaunches && rule.at_most->at_32 < 2)
    return Technique::kMoreLaunches;
  if (rule.at_most->at_32 > 0) return Technique::kNone;
  switch (rule.counter) {
    case Counter::kAtomics:
    case Counter::kGlobalAtomicsPerBlock:
      return Technique::kAtomics;
    case Counter::kBlockBarriersPerThread:
    case Counter::kBarriers:
      return Technique::kBlockBarriers;
    default:
      return Technique::kNone;
  }
}

}  // namespace

advice::Reader reader_for(const Lab& lab, const Part& part) {
  advice::Reader reader = advice::reader_with(lab.folder.parent_path());
  for (const Rule& rule : part.rules) reader.forbidden.insert(forbidden_by(rule));
  reader.forbidden.erase(advice::Technique::kNone);
  return reader;
}

}  // namespace warplab
