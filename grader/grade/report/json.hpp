// Reports as JSON. Fields may be added within a schema, but never removed or changed.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

std::string to_json(const Report& report);
std::string to_json(const RunReport& report);

}  // namespace warplab
