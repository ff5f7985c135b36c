#include <vector>
#include <warplab/problem/compare.hpp>
#include "circle.hpp"
namespace warplab::problem {
enum { kRandom, kBigLittle, kMicro };
constexpr int kCircles = 1000, kSide = 128;
void list_cases(Cases& cases) {
  const char* names[] = {"scene rand", "scene biglittle", "scene micro"};
  for (int scene : {kRandom, kBigLittle, kMicro}) {
    const auto add = [&](Tier tier, int n, int side) {
      cases.add(tier, {{"n", n}, {"side", side}, {"scene", scene, names[scene]}});
    };
    for (int n : {1, 33, 256, 257})
      for (int side : {16, 33}) add(Tier::kChecked, n, side);
    add(Tier::kLadder, kCircles / 5, kSide / 4);
    add(Tier::kTimed, kCircles, kSide);
  }
}
void list_buffers(const Case& test, Buffers& buffers) {
  buffers.input<Circle>("circles", test["n"]);
  buffers.output<float>("image", 3LL * test["side"] * test["side"]);
}
void fill_inputs(const Case& test, const Data& data, Random& random) {
  const int side = test["side"], n = test["n"];
  int i = 0;
  for (Circle& c : data.input<Circle>("circles")) {
    const bool big = test["scene"] == kBigLittle && i++ < n / 2;
    c.x = random.below(side), c.y = random.below(side);
    c.radius = big                       ? side / 4
               : test["scene"] == kMicro ? 1
                                         : 1 + side / 50 + random.below(1 + side * 6 / 100);
    c.r = random.below(256) / 256.f, c.g = random.below(256) / 256.f,
    c.b = random.below(256) / 256.f;
  }
}
void judge(const Case& test, const Data& data, Verdict& verdict) {
  const int side = test["side"];
  std::vector<float> want(3LL * side * side, 1.f);
  for (const Circle& c : data.input<Circle>("circles"))
    for (int y = c.y < c.radius ? 0 : c.y - c.radius; y <= c.y + c.radius && y < side; ++y)
      for (int x = c.x < c.radius ? 0 : c.x - c.radius; x <= c.x + c.radius && x < side; ++x)
        if ((x - c.x) * (x - c.x) + (y - c.y) * (y - c.y) <= c.radius * c.radius) {
          float* p = &want[3 * (y * side + x)];
          p[0] = .5f * (p[0] + c.r), p[1] = .5f * (p[1] + c.g), p[2] = .5f * (p[2] + c.b);
        }
  Comparison<float> image(data, "image");
  for (size_t i = 0; i < want.size(); ++i) image.expect_near(i, want[i], 1e-4);
  image.report(verdict);
}
void least_work(const Case& test, Work& work) {
  work.units = 1.0 * test["n"] * test["side"] * test["side"] / 32;
}
}  // namespace warplab::problem
