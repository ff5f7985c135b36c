// fmt's own functions, compiled once. As headers alone, it would slow the compiling of every file.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
