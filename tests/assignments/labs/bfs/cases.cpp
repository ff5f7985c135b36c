#include <vector>
#include <warplab/problem/compare.hpp>
namespace warplab::problem {
constexpr int kDegree = 4;
void list_cases(Cases& cases) {
  for (int n : {1, 2, 31, 33, 257, 1000}) cases.add(Tier::kChecked, {{"n", n}, {"reach", 0}});
  cases.add(Tier::kChecked, {{"n", 300}, {"reach", 20}});
  cases.add(Tier::kLadder, {{"n", 5001}, {"reach", 0}});
  cases.add(Tier::kTimed, {{"n", 1 << 18}, {"reach", 0}});
}
void list_buffers(const Case& test, Buffers& buffers) {
  const int n = test["n"];
  buffers.input<int>("offsets", n + 1);
  buffers.input<int>("edges", 1LL * n * kDegree);
  buffers.output<int>("level", n);
  buffers.scratch<int>("scratch", 2LL * n + 16);
}
void fill_inputs(const Case& test, const Data& data, Random& random) {
  const int n = test["n"], reach = test["reach"];
  const auto offsets = data.input<int>("offsets"), edges = data.input<int>("edges");
  for (int v = 0; v <= n; ++v) offsets[v] = v * kDegree;
  for (long long e = 0; e < edges.size; ++e)
    edges[e] = reach ? (e / kDegree + random.below(reach)) % n : random.below(n);
}
void judge(const Case& test, const Data& data, Verdict& verdict) {
  const int n = test["n"];
  const auto offsets = data.input<int>("offsets"), edges = data.input<int>("edges");
  std::vector<int> want(n, -1), queue{0};
  want[0] = 0;
  for (size_t i = 0; i < queue.size(); ++i)
    for (int e = offsets[queue[i]]; e < offsets[queue[i] + 1]; ++e)
      if (want[edges[e]] < 0) want[edges[e]] = want[queue[i]] + 1, queue.push_back(edges[e]);
  Comparison<int> level(data, "level");
  for (int v = 0; v < n; ++v) level.expect(v, want[v]);
  level.report(verdict);
}
}  // namespace warplab::problem
