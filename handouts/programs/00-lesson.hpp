// What the lesson programs share: picking a variant, and showing a result.
#pragma once

#include <string.h>

#include <warplab/gpu.hpp>

// Returns the position in `names` of the program's argument, or 0 if there is no argument.
template <typename Variant, int COUNT>
Variant choose(int argc, char** argv, const char* const (&names)[COUNT]) {
  for (int k = 0; k < COUNT; ++k) {
    if (argc == 1 || (argc == 2 && strcmp(argv[1], names[k]) == 0)) {
      return static_cast<Variant>(k);
    }
  }
  fprintf(stderr, "After --, name one of:");
  for (const char* name : names) {
    fprintf(stderr, " %s", name);
  }
  fprintf(stderr, "\n");
  exit(EXIT_FAILURE);
}

// Waits for the device, and prints the first eight values of an array in its memory.
inline void show(const char* label, const int* on_device) {
  int values[8];
  GPU_CHECK(gpuMemcpy(values, on_device, sizeof(values), gpuMemcpyDeviceToHost));
  printf("%-12s", label);
  for (const int value : values) {
    printf("%4d", value);
  }
  printf("\n");
}
