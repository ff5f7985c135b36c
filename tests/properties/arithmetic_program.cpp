// The programs are generated from a grammar. In its patterns, each of these placeholders stands for
// a fresh random choice:
//
//   $e  an expression of the current type    $T  that type        $k  a constant of that type
//   $i  an expression of any integer type    $U  u32 or u64       $v  a variable of that type
//   $r  an expression of either float type   $W  its width - 1    $n  a number from 2 to 31
//   $c  a condition                          $f  its suffix in <math.h>
//   $s  a statement                          $x  this loop's counter
//   @   a value drawn at run time
#include "arithmetic_program.hpp"

#include <fmt/core.h>

#include <string_view>

#include "dice.hpp"

namespace warplab {
namespace {

using Patterns = std::vector<std::string_view>;

struct Type {
  std::string_view name;
  int bits;
  Patterns variables;

  bool is_real() const { return name[0] == 'f'; }
};

constexpr size_t kIntegerTypes = 8;
const std::vector<Type> kTypes = {
    {"i8", 8, {"c0", "c1", "p.c"}},
    {"u8", 8, {"b0", "m.c", "p.bytes[2]", "p.bytes[u32($i) % 3]"}},
    {"i16", 16, {"s0", "m.s", "grid[1][2]", "grid[$i & 1][u8($i) % 3]"}},
    {"u16", 16, {"w0", "w1", "p.s"}},
    {"i32", 32, {"n0", "n1", "row[0]", "row[$i & 7]", "middle[-3]", "middle[i32($i & 7) - 4]"}},
    {"u32", 32, {"u0", "u1"}},
    {"i64", 64, {"l0", "p.l", "(&longs[2])[-i32($i & 1)]", "longs[1]"}},
    {"u64", 64, {"z0", "z1"}},
    {"f32", 32, {"f0", "p.f", "q.x", "q.y", "q.z", "q.w"}},
    {"f64", 64, {"d0", "d1", "p.d"}},
};

// Each declaration initialises all that it declares. They are shuffled, so that the layout of the
// frame varies.
const Patterns kDeclarations = {
    "i8 c0 = i8(@), c1 = i8(@);",
    "u8 b0 = u8(@);",
    "i16 s0 = i16(@);",
    "u16 w0 = u16(@), w1 = u16(@);",
    "i32 n0 = i32(@), n1 = i32(@);",
    "u32 u0 = u32(@), u1 = u32(@);",
    "i64 l0 = i64(@);",
    "u64 z0 = @, z1 = @;",
    "f32 f0 = f32(i32(@)) / 1024;",
    "f64 d0 = f64(i64(@)) / 4096, d1 = i16(@);",
    "i32 row[8]; for (i32& x : row) x = i32(@); i32* middle = &row[4];",
    "i64 longs[3] = {$n, i64(@)};",
    "i16 grid[2][3] = {{1, -2, 3}, {-$n, 5, 6}};",
    "Small m = {i16(@), u8(@)};",
    "Padded p = {i8(@), i64(@), u16(@), f32(i8(@)), {1, u8(@), 3}, f64(i32(@))};",
    "Fields bits; bits.a = i8(@); bits.c = i16(@); bits.b = u32(@); bits.d = i64(@);",
    "float4 q = {f32(i8(@)), f32(u16(@)), 0.1f, f32(@)};",
};

// The end of every function, which hashes all its variables. The first line makes compilers compute
// with the uninitialised padding of `bits` and then discard it, which must not be reported.
constexpr std::string_view kDigest = R"(
  if (((u64(bits.d) - u64(bits.a + bits.b - bits.c)) & 7) == 5) ++hash;
  const u64 all[] = {u64(c0), u64(c1), b0, u64(s0), w0, w1, u64(n0), u64(n1), u0, u1, u64(l0), z0,
                     z1, u64(m.s), m.c, u64(p.c), u64(p.l), p.s, u64(bits.a), u64(bits.b),
                     u64(bits.c), u64(bits.d), u64(*middle)};
  const f64 reals[] = {f0, d0, d1, p.f, p.d, q.x, q.y, q.z, q.w};
  for (u64 x : all) hash = mix(hash, x);
  for (f64 x : reals) hash = mix(hash, bits_of(x));
  for (i32 x : row) hash = mix(hash, x);
  for (int i = 0; i < 3; ++i) hash = mix(mix(hash, longs[i] ^ p.bytes[i]), grid[0][i] + 5 * grid[1][i]);
  return hash;
)";

const Patterns kIntegers = {
    "$U($e) + $U($e)",
    "$U($e) - $U($e)",
    "$U($e) * $U($e)",
    "$U($e) * $U($k) + $U($e)",
    "0 - $U($e)",
    "$e / divisor($e)",
    "$e % divisor($e)",
    "$e / $T($n)",
    "$e % $T(-$n)",
    "$e & $e",
    "$e | $e",
    "$e ^ $e",
    "~$e",
    "$U($e) << ($i & $W)",
    "$U($e) << $n",
    "$e >> ($i & $W)",
    "$e >> ($n & $W)",
    "($e >> ($n & $W)) & ((1U << $n) - 1)",
    "u0 << 5 | u0 >> 27",
    "u1 << (b0 & 31) | u1 >> (-b0 & 31)",
    "z0 << 45 | z0 >> 19",  // not by a variable: the PTX of older clangs loses the `& 63`
    "i32(i16($i)) * i16($i)",
    "i64(i32($i)) * i32($i)",
    "u64(u32($i)) * u32($i) >> 32",
    "i64(i32($i)) - i16($i)",
    "n0 / 2 < 0 ? -(n0 / 2) : n0 / 2",
    "$i",
    "$i",
    "$c",
    "$c ? $e : $e",
    "least($e, $e)",
    "choose($c, $e, $e)",
    "whole<$T>($r)",
    "bits.a + bits.b - bits.c",
    "bits.d",
    "sum_back(middle + 2, u32($i) % 7)",
    "shrink(p, bits).s",
};

const Patterns kReals = {
    "$e + $e",
    "$e - $e",
    "rounded($e * $e)",
    "rounded($e / $e)",
    "-$e",
    "$i",
    "$r",
    "$c ? $e : $e",
    "choose($c, $e, $e)",
    "fma$f($e, $e, $e)",
    "sqrt$f(fabs$f($e))",
    "floor$f($e)",
    "ceil$f($e)",
    "trunc$f($e)",
    "rint$f($e)",
};

const Patterns kConditions = {
    "$e < $e",  "$e <= $e", "$e > $e",    "$e >= $e",
    "$e == $e", "$e != $e", "!($e < $e)", "($i & 1) != 0",
};
const Patterns kCompoundConditions = {"$c && $c", "$c || $c", "$c != $c"};

const Patterns kSimpleStatements = {
    "$v = $e;",
    "$v = $e;",
    "$v = $e;",
    "hash = mix(hash, $i);",
    "hash = mix(hash, bits_of($r));",
    "exchange(&$v, &$v);",
    "bits.a = i32($i);",
    "bits.b ^= u32($i);",
    "bits.d = i64($i);",
    "p = stir(p, m, i8($i));",
    "m = shrink(p, bits);",
    "q = turn(q, f32($r));",
    "bits = choose($c, bits, Fields{-3, 9, 100, -$n});",
    "{ Padded other = p; other.s = u16($i); exchange(&p, &other); }",
    "if ($c && ($i & 7) == 5) return mix(hash, $i);",
};

const Patterns kCompoundStatements = {
    "if ($c) { $s $s }",
    "if ($c) { $s } else { $s }",
    "for (int $x = $i & 3; $x < 5; ++$x) { $s if ($c) continue; u1 += $x; $s }",
    "for (int $x = 0; $x < 3; ++$x) { $s if ($c) break; middle[-$x] ^= $n; }",
    "{ u8 $x = u8($i); do { $s $x /= 5; } while ($x != 0 && $c); }",
    ("switch ($i & 7) { case 0: $s case 1: $s break; case 2: case 5: $s break; case 3: break; "
     "case 4: $s break; default: $s }"),
};

class Generator {
 public:
  explicit Generator(uint64_t seed) : dice_(seed) {}

  std::string function(int index) {
    std::string text = fmt::format("CALLED u64 function_{}(u64 state) {{\n  u64 hash = 0;", index);
    Patterns declarations = kDeclarations;
    while (!declarations.empty()) {
      std::swap(declarations[dice_.below(declarations.size())], declarations.back());
      text += "\n  " + expand(declarations.back(), kTypes[0], 0);
      declarations.pop_back();
    }
    for (int i = 0; i < 10; ++i) text += statement(2);
    return text.append(kDigest) + "}\n\n";
  }

 private:
  std::string statement(int depth) {
    const bool compound = depth > 0 && dice_.one_in(3);
    const std::string_view pattern = dice_.pick(compound ? kCompoundStatements : kSimpleStatements);
    return "\n  " + expand(pattern, dice_.pick(kTypes), compound ? depth : 3);
  }

  std::string expression(const Type& type, int depth) {
    if (depth <= 0 || dice_.one_in(6)) {
      return dice_.one_in(5) ? constant(type) : expand(dice_.pick(type.variables), type, depth);
    }
    const std::string_view pattern = dice_.pick(type.is_real() ? kReals : kIntegers);
    return fmt::format("(({})({}))", type.name, expand(pattern, type, depth));
  }

  std::string constant(const Type& type) {
    if (type.is_real()) {
      // None is beyond 2^63, where nvcc 13.0 folds ceil() to a wrong constant.
      return fmt::format("{}({})", type.name,
                         dice_.pick({"0.1", "-1.5", "3", "1e-39", "16777217", "-2.5e9", "1e15"}));
    }
    const uint64_t bits = dice_.bits();
    const uint64_t magnitude = bits >> dice_.below(64);
    return fmt::format("{}({:#x}ULL)", type.name, dice_.one_in(3) ? ~magnitude : magnitude);
  }

  // clang-format off
  std::string choice(char letter, const Type& type, int depth) {
    switch (letter) {
      case 'e': return expression(type, depth - 1);
      case 'i': return expression(kTypes[dice_.below(kIntegerTypes)], depth - 1);
      case 'r': return expression(kTypes[kIntegerTypes + dice_.below(2)], depth - 1);
      case 'c': return condition(depth - 1);
      case 's': return statement(depth - 1);
      case 'k': return constant(type);
      case 'v': return expand(dice_.pick(type.variables), type, 1);
      case 'n': return std::to_string(2 + dice_.below(30));
      case 'x': return fmt::format("i{}", depth);
      case 'T': return std::string(type.name);
      case 'U': return type.bits == 64 ? "u64" : "u32";
      case 'W': return std::to_string(type.bits - 1);
      default: return type.bits == 32 ? "f" : "";
    }
  }
  // clang-format on

  std::string condition(int depth) {
    const bool compound = depth > 0 && dice_.one_in(3);
    const std::string_view pattern = dice_.pick(compound ? kCompoundConditions : kConditions);
    return "(" + expand(pattern, dice_.pick(kTypes), compound ? depth : depth + 1) + ")";
  }

  std::string expand(std::string_view pattern, const Type& type, int depth) {
    std::string text;
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] == '$') {
        text += choice(pattern[++i], type, depth);
      } else if (pattern[i] == '@') {
        text += "draw(state)";
      } else {
        text += pattern[i];
      }
    }
    return text;
  }

  Dice dice_;
};

}  // namespace

std::string arithmetic_program(std::string frame, uint64_t seed, int functions) {
  Generator generator(seed);
  std::string text;
  std::string cases;
  for (int index = 0; index < functions; ++index) {
    text += generator.function(index);
    cases += fmt::format("    case {0}: return function_{0}(mix({0}, thread));\n", index);
  }
  text += fmt::format(
      "constexpr int kFunctions = {};\n\nBOTH u64 call_function(int index, int thread) {{\n"
      "  switch (index) {{\n{}    default: return 0;\n  }}\n}}",
      functions, cases);

  constexpr std::string_view kMark = "// The random functions go here.";
  return frame.replace(frame.find(kMark), kMark.size(), text);
}

}  // namespace warplab
