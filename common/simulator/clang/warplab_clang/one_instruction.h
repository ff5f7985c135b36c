// Macros that define a function as one PTX instruction. `out`, `in` and `reg` are asm constraints,
// such as "r" or "f".
#pragma once

#define WARPLAB_UNARY(Result, name, Type, ptx, out, in) \
  WARPLAB_BUILTIN Result name(Type a) {                 \
    Result result;                                      \
    asm(ptx " %0, %1;" : "=" out(result) : in(a));      \
    return result;                                      \
  }
#define WARPLAB_BINARY(Type, name, ptx, reg)                    \
  WARPLAB_BUILTIN Type name(Type a, Type b) {                   \
    Type result;                                                \
    asm(ptx " %0, %1, %2;" : "=" reg(result) : reg(a), reg(b)); \
    return result;                                              \
  }
#define WARPLAB_TERNARY(Type, name, ptx, reg)                               \
  WARPLAB_BUILTIN Type name(Type a, Type b, Type c) {                       \
    Type result;                                                            \
    asm(ptx " %0, %1, %2, %3;" : "=" reg(result) : reg(a), reg(b), reg(c)); \
    return result;                                                          \
  }
