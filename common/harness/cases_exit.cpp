// Linked with a lab's cases.cpp, in which exit() would end the grader and lose the results of every
// lab. The linker sends those calls here, and the grader survives an abort.
#include <stdlib.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void __wrap_exit(int /*status*/) { abort(); }
