#include "grade/search/sizes.hpp"

#include <algorithm>

namespace warplab::search {
namespace {

constexpr int64_t kLargestSize = 1 << 30;

std::vector<size_t> sizes_in(const Form& form) {
  std::vector<size_t> positions;
  for (size_t i = 0; i < form.parameters.size(); ++i) {
    if (form.parameters[i].kind == problem::Range::kSize) positions.push_back(i);
  }
  return positions;
}

void set_size(Case& test, size_t position, int64_t size) {
  test.parameters[position].value = static_cast<int>(std::clamp(size, -kLargestSize, kLargestSize));
}

std::vector<Case> allowed_and_rising(const Problem& problem, std::vector<Case> cases) {
  std::map<std::pair<double, std::string>, Case> by_size;
  for (Case& test : cases) {
    if (problem.admit(test)) by_size.emplace(std::pair(test.units, describe(test)), test);
  }
  cases.clear();
  for (auto& [key, test] : by_size) cases.push_back(std::move(test));
  return cases;
}

}  // namespace

// A comparison with <= holds a constant that is one less than the tile.
SizeDrawer::SizeDrawer(const Landmarks& landmarks, int warp_size, Dice& dice)
    : landmarks_(landmarks), warp_size_(warp_size), dice_(dice), constants_{warp_size} {
  for (const int64_t constant : landmarks.integers) {
    const int64_t size = std::abs(constant % kLargestSize);
    if (size >= 2) constants_.push_back(size > 8 && size % 8 == 7 ? size + 1 : size);
  }
}

int64_t SizeDrawer::scale() {
  switch (dice_.weighted({landmarks_.tiles.empty() ? 0 : 45, 30, 15, 10})) {
    case 0:
      return dice_.among(landmarks_.tiles);
    case 1:
      return dice_.among(constants_);
    case 2:
      return warp_size_;
    default:
      return int64_t{1} << dice_.between(1, 12);
  }
}

int64_t SizeDrawer::near_multiple_of(int64_t tile, int percent_exact) {
  const int64_t times = dice_.percent(75)   ? dice_.between(1, 4)
                        : dice_.percent(50) ? dice_.of_any_magnitude(70)
                                            : dice_.among(constants_) + dice_.between(0, 1);
  if (dice_.percent(percent_exact)) return times * tile;
  switch (dice_.weighted({30, 20, 25, 25})) {
    case 0:
      return times * tile + dice_.sign();
    case 1:
      return times * tile + dice_.sign() * dice_.between(2, 9);
    case 2:  // a last tile that ends on a boundary of a smaller kind, or next to one
      return (times - 1) * tile +
             (scale() * dice_.between(1, 7) + dice_.one_of({0, 0, 1, -1})) % tile;
    default:
      return (times - 1) * tile + dice_.between(1, tile);
  }
}

int64_t SizeDrawer::draw_one(const problem::Range& range) {
  constexpr int kFewValues = 256;
  if (range.most - int64_t{range.first.value} < kFewValues && dice_.percent(80))
    return dice_.between(range.first.value, range.most);
  switch (dice_.weighted({70, 12, 14, 4})) {
    case 0:
      return near_multiple_of(scale(), 30);
    case 1:
      return range.first.value + dice_.of_any_magnitude(16) - 1;
    case 2:
      return dice_.of_any_magnitude(std::max(range.most, 1));
    default:
      return range.most - dice_.between(0, 1);
  }
}

// Fast paths are mostly chosen by which of the sizes are multiples of one tile, or are equal.
void SizeDrawer::draw(const Form& form, Case& test) {
  const std::vector<size_t> sizes = sizes_in(form);
  const int64_t shared_tile = sizes.size() > 1 && dice_.percent(45) ? scale() : 0;
  for (const size_t i : sizes) {
    const problem::Range& range = form.parameters[i];
    if (i != sizes[0] && dice_.percent(15))
      set_size(test, i, test.parameters[dice_.percent(50) ? sizes[0] : i - 1].value);
    else if (shared_tile != 0 && 2 * shared_tile <= range.most && dice_.percent(85))
      set_size(test, i, near_multiple_of(shared_tile, 60));
    else
      set_size(test, i, draw_one(range));
  }
}

void SizeDrawer::nudge(const Form& form, Case& test) {
  const std::vector<size_t> sizes = sizes_in(form);
  if (sizes.empty()) return;
  const size_t i = dice_.among(sizes);
  const int64_t size = test.parameters[i].value;
  switch (dice_.weighted({35, 30, 15, 20})) {
    case 0:
      return set_size(test, i, size + dice_.sign() * dice_.of_any_magnitude(8));
    case 1:
      return set_size(test, i, size + dice_.sign() * scale());
    case 2:
      return set_size(test, i, size * dice_.between(2, 3));
    default:
      return set_size(test, i, draw_one(form.parameters[i]));
  }
}

std::vector<Case> cases_at_boundaries(const Problem& problem, const Landmarks& landmarks,
                                      int warp_size) {
  constexpr int64_t kLargeConstant = 512;  // smaller ones are drawn often enough
  std::vector<Boundary> boundaries = landmarks.boundaries;
  const Form& form = problem.domain().front();
  for (const size_t i : sizes_in(form)) {
    for (const int64_t constant : landmarks.integers) {
      if (constant < kLargeConstant || constant > form.parameters[i].most) continue;
      set_size(boundaries.emplace_back(Boundary{smallest_case(form, warp_size), i}).before, i,
               constant);
    }
  }

  std::vector<Case> cases;
  for (const Boundary& boundary : boundaries) {
    for (const int step : {-1, 0, 1, 2})
      set_size(cases.emplace_back(boundary.before), boundary.parameter,
               int64_t{boundary.size()} + step);
  }
  return allowed_and_rising(problem, std::move(cases));
}

std::vector<Case> cases_along_each_size(const Problem& problem, const Landmarks& landmarks,
                                        int warp_size) {
  constexpr int kMostTiles = 100;
  constexpr int kLongestThinSide = 1 << 17;
  const Form& form = problem.domain().front();
  const std::vector<size_t> sizes = sizes_in(form);
  const auto tile_of = [&](size_t i) -> int64_t {
    const auto first = std::ranges::find(landmarks.boundaries, i, &Boundary::parameter);
    return first == landmarks.boundaries.end() ? std::min(64, form.parameters[i].most / 2)
                                               : first->size();
  };

  std::vector<Case> cases;
  for (const size_t i : sizes) {
    const auto add = [&](int64_t size, int other_tiles, int other_rest) {
      Case& test = cases.emplace_back(smallest_case(form, warp_size));
      for (const size_t j : sizes)
        set_size(test, j, j == i ? size : other_tiles * tile_of(j) + other_rest);
    };
    for (int tiles = 1; tiles <= kMostTiles; ++tiles) add(tiles * tile_of(i) - tiles % 2, 1, 1);
    if (sizes.size() == 1) continue;
    for (int size = 1; size <= 256; size += size < 72 ? 1 : 4) add(size, 1, 0);
    for (const int thin : {2, 3, 5, 9})
      add(std::min(form.parameters[i].most, kLongestThinSide), 0, thin);
  }
  return allowed_and_rising(problem, std::move(cases));
}

}  // namespace warplab::search
