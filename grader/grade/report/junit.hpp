// A report as JUnit XML: a suite for each lab, and a case for each part of its points.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

std::string to_junit(const Report& report);

}  // namespace warplab
