// The grader adds this to a lab's baseline when it tests the machine. It uses the parts of the
// standard library that fail where the compiler, its headers and the linked library do not match.
#pragma once

#include <cmath>
#include <limits>

#ifndef __CUDA_ARCH__
#include <iostream>
#include <stdexcept>

static const bool warplab_library_works = [] {
  try {
    throw std::runtime_error("");
  } catch (const std::exception& error) {
    std::cout << error.what() << std::flush;
  }
  return true;
}();
#endif
