// What advice may say to a student who is working on a lab.
#pragma once

#include "course/lab.hpp"
#include "grade/advice/advice.hpp"

namespace warplab {

// The student has the handouts of the labs that lie beside this one.
advice::Reader reader_for(const Lab& lab, const Part& part);

}  // namespace warplab
