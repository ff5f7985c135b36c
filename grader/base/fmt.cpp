// Compiles fmt's functions once, so that the grader needs no fmt library. Using fmt header-only
// everywhere would slow the compiling of every file.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
