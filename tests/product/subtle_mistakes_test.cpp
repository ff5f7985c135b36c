// Model answers with a fault that shows at few sizes, at one width or with some values only.
#include "grading.hpp"

namespace warplab {
namespace {

struct SubtleMistake {
  const char* name;
  const char* lab;
  const char* kind;
  std::vector<std::pair<const char*, const char*>> edits;
};

void PrintTo(const SubtleMistake& mistake, std::ostream* out) { *out << mistake.name; }

std::vector<SubtleMistake> subtle_mistakes() {
  return {
      {"IntegerSumInTheUnrolledLoop",
       "1",
       "wrong-result",
       {{"for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n;",
         "int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;\nfor (; i + stride < n; i += 2 * stride) "
         "{\n  const int pair = a[i] * b[i] + a[i + stride] * b[i + stride];\n  sum += "
         "pair;\n}\nfor (; i < n;"}}},
      {"SecondRoundReadsTheSameB", "1", "wrong-result", {{"a[i] * b[i]", "a[i] * b[i % stride]"}}},
      {"IndexPassesThroughAFloat",
       "1",
       "wrong-result",
       {{"a[i] * b[i]", "a[i] * b[int(float(i))]"}}},
      {"RoundsCountedInAByte",
       "1",
       "wrong-result",
       {{"float sum = 0;", "float sum = 0;\nunsigned char rounds = (n + stride - 1) / stride;"},
        {"i < n; i +=", "i < n && rounds-- > 0; i +="}}},
      {"GridKeptFromTheFirstCall",
       "1",
       "wrong-result",
       {{"const int needed", "static const int needed"},
        {"stride = gridDim.x * BLOCK_SIZE", "stride = MAX_BLOCKS * BLOCK_SIZE"}}},
      {"LastBlockWithThreeWarpsLosesOne",
       "1",
       "wrong-result",
       {{"t < BLOCK_SIZE;", "t < (n % BLOCK_SIZE == 96 ? 64 : BLOCK_SIZE);"}}},
      {"ZeroesOnASideStreamWhenLarge",
       "1",
       "global-race",
       {{"GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));",
         "static cudaStream_t side;\nif (!side) cudaStreamCreateWithFlags(&side, "
         "cudaStreamNonBlocking);\ngpuMemsetAsync(result, 0, sizeof(float), n > 1 << 22 ? side : "
         "nullptr);"}}},
      {"BlockNumberInAShort",
       "2",
       "wrong-result",
       {{"i = blockIdx.x *", "i = (unsigned short)blockIdx.x *"}}},
      {"GuardInFloats", "2", "wrong-result", {{"i < n ?", "float(i) < float(n) ?"}}},
      {"SkipsALevelForAShortBlock",
       "2",
       "wrong-result",
       {{"distance = BLOCK_SIZE / 2;", "distance = n - i + t <= 130 ? 64 : 128;"}}},
      {"NoBarrierAfterTheLoadInLaterBlocks",
       "2",
       "shared-race",
       {{"  __syncthreads();\n\n  // Within",
         "  if (blockIdx.x < 8) __syncthreads();\n\n  // Within"}}},
      {"WarpsInUseRoundedDownPastTheFirstBlock",
       "3",
       "wrong-result",
       {{"lane < WARPS ?",
         "(lane == 0 || blockIdx.x == 0 || i - lane + lane * WARP_SIZE + 1 < n) && lane < WARPS "
         "?"}}},
      {"IdleWarpsCountedWith32Lanes",
       "3",
       "wrong-result",
       {{"lane < WARPS ?", "lane < WARPS && (n % 32 != 16 || i - lane + lane * 64 + 48 < n) ?"}}},
      {"OutputIndexIn24Bits",
       "3",
       "wrong-result",
       {{"out[blockIdx.x]", "out[(i & 0xffffff) / BLOCK_SIZE]"}}},
      {"DropsTheTopBit",
       "4",
       "wrong-result",
       {{"scratch[lane - 1] :", "(scratch[lane - 1] << 1 >> 1) :"}}},
      {"KeepsValuesInAShortWithAdd",
       "4",
       "wrong-result",
       {{"    // No lane may",
         "    if (Op::identity == 0) value = value << 21 >> 21;\n    // No lane may"}}},
      {"PartialsKeptInASmallArray",
       "5",
       "out-of-bounds",
       {{"void global_sum", "__device__ float kept[512];\nvoid global_sum"},
        {"  const int needed",
         "  cudaGetSymbolAddress((void**)&scratch, kept);\n  const int needed"}}},
      {"SmallPathTakesTooMuch",
       "5",
       "wrong-result",
       {{"  const int needed",
         "  if (n < 2048) return (void)(partial_sums<<<1, BLOCK_SIZE>>>(in, result, min(n, "
         "1536)));\n  const int needed"}}},
      {"PartialsInFoursLoseAPair",
       "5",
       "wrong-result",
       {{"(scratch, result, blocks)",
         "(scratch, result, blocks > 64 && blocks % 4 == 2 ? blocks - 2 : blocks)"}}},
      {"SharesRoundedDown",
       "5",
       "wrong-result",
       {{"(in, scratch, n);",
         "(in, scratch, needed > MAX_BLOCKS ? (n + 1022) / 1024 * 1024 < n ? n - 1 : n : n);"}}},
      {"TileOf768LostWhenWhole",
       "5",
       "wrong-result",
       {{"(in, scratch, n);", "(in, scratch, n > 3072 && n % 3072 == 0 ? n - 3072 : n);"}}},
      {"MiddlePassInPlaceOnlyAtFullSize",
       "5",
       "global-race",
       {{"partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, blocks);",
         "int left = blocks;\nif (n > 1 << 25) partial_sums<<<left = 4, BLOCK_SIZE>>>(scratch, "
         "scratch, blocks);\npartial_sums<<<1, BLOCK_SIZE>>>(scratch, result, left);"}}},
      {"SecondRoundOnlyAtFullSizeReusesSharedMemory",
       "5",
       "shared-race",
       {{"sum = block_sum(sum);", "if (n > 1 << 25) block_sum(0);\nsum = block_sum(sum);"}}},
      {"CountRoundsUpInAFloat",
       "5",
       "out-of-bounds",
       {{"(in, scratch, n);", "(in, scratch, n > 1 << 25 ? int(float(n)) : n);"}}},
      {"BufferSizedByTheFirstCall",
       "5",
       "out-of-bounds",
       {{"  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);\n  partial_sums<<<1, "
         "BLOCK_SIZE>>>(scratch, result, blocks);",
         "static float* own;\nif (!own) gpuMalloc(&own, (blocks + 400) * "
         "sizeof(float));\npartial_sums<<<blocks, BLOCK_SIZE>>>(in, own, n);\npartial_sums<<<1, "
         "BLOCK_SIZE>>>(own, result, blocks);"}}},
      {"CarryOfTotalsSwapped",
       "6",
       "wrong-result",
       {{"carry = Op::combine(carry, scan.total);",
         "carry = in == out ? Op::combine(scan.total, carry) : Op::combine(carry, scan.total);"}}},
      {"TotalsScannedInOneTile",
       "6",
       "wrong-result",
       {{"totals, 0, runs,", "totals, 0, min(runs, 2 * TILE),"}}},
      {"OnlyAWarpOfTotalsAt64Lanes",
       "6",
       "wrong-result",
       {{"totals, 0, runs,",
         "totals, 0, min(runs, 4096 / (WARP_SIZE * WARP_SIZE / 256) * (WARP_SIZE == 32 ? 4 : "
         "1)),"}}},
      {"TotalsOnAnotherStreamWhenMany",
       "6",
       "global-race",
       {{"scan_totals<Op><<<1, BLOCK_SIZE>>>",
         "static cudaStream_t side;\nif (!side) cudaStreamCreateWithFlags(&side, "
         "cudaStreamNonBlocking);\nscan_totals<Op><<<1, BLOCK_SIZE, 0, runs > 256 ? side : "
         "nullptr>>>"}}},
      {"CarryInAShortWithAdd",
       "6",
       "wrong-result",
       {{"? totals[blockIdx.x - 1] :",
         "? (Op::identity == 0 ? short(totals[blockIdx.x - 1]) : totals[blockIdx.x - 1]) :"}}},
  };
}

class Subtle : public testing::TestWithParam<SubtleMistake> {};

TEST_P(Subtle, MistakeIsCaught) {
  const Lab lab = lab_numbered(GetParam().lab);
  std::string answer = solution_of(lab);
  for (const auto& [from, to] : GetParam().edits) answer = edited(answer, from, to);
  const LabReport report = grade(lab, answer, Depth::kFirstError);
  EXPECT_LE(report.score(), 50);
  EXPECT_THAT(error_kinds(report.findings), Contains(GetParam().kind)) << text_of(report.findings);
}

INSTANTIATE_TEST_SUITE_P(LongAnswers, Subtle, testing::ValuesIn(subtle_mistakes()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace warplab
