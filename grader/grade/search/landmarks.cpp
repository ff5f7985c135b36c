#include "grade/search/landmarks.hpp"

#include <algorithm>

#include "base/cpp_tokens.hpp"
#include "grade/run/case_runner.hpp"

namespace warplab {
namespace {

// Device code has its constants folded, but what only host code uses is not in it.
void add_literals(std::set<int64_t>& integers, const std::string& source) {
  const std::vector<std::string_view> tokens = cpp_tokens(source);
  const auto value_at = [&](size_t i) -> int64_t {
    if (i >= tokens.size() || std::isdigit(static_cast<unsigned char>(tokens[i][0])) == 0) return 0;
    std::string digits(tokens[i]);
    std::erase(digits, '\'');
    return std::min<uint64_t>(std::strtoull(digits.c_str(), nullptr, 0), INT32_MAX);
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    const int64_t value = value_at(i);
    if (value == 0) continue;
    integers.insert(value);
    const int64_t other = value_at(i + 2);
    if (other != 0 && tokens[i + 1] == "*") integers.insert(value * other);
    if (other != 0 && other < 32 && tokens[i + 1] == "<<") integers.insert(value << other);
  }
}

// Varies one size of a case, and finds by bisection where the launches change.
class LaunchProbe {
 public:
  LaunchProbe(const Answer& answer, const Run& survey, Landmarks& found)
      : problem_(answer.problem), runner_(answer, survey), found_(found) {}

  void explore(const Case& context, size_t parameter, const problem::Range& range) {
    test_ = context;
    parameter_ = parameter;
    seen_.clear();
    int changes = 0;
    // A grid that is large from the start may be fixed, and then it ends somewhere.
    if (shape_at(range.first.value)) {
      for (const sim::LaunchShape& launch : runner_.launches_of_last_call()) {
        if (launch.blocks > 1)
          add_boundary(static_cast<int64_t>(launch.blocks * launch.block_size));
      }
    }
    for (int64_t low = range.first.value, high = 0; low < range.most; low = high) {
      high = std::min<int64_t>(2 * low + 1, range.most);
      if (!shape_at(high)) break;
      // The first few changes give the tile.
      for (int64_t from = low; changes < 3 && shape_at(from) != shape_at(high); ++changes) {
        from = last_like(from, high, &Shape::exact) + 1;
        if (changes > 0) add_tile(from - 1 - found_.boundaries.back().size());
        add_boundary(from - 1);
      }
      if (coarse_shape_at(low) != coarse_shape_at(high))
        add_boundary(last_like(low, high, &Shape::coarse));
      // A grid that has stopped growing has reached its cap.
      if (changes == 3 && shape_at(low) != shape_at(high) && shape_at(high) == shape_at(2 * high))
        add_cap(last_like(high, low, &Shape::exact) - 1, low / 2);
    }
  }

 private:
  struct Shape {
    uint64_t exact = 0;
    uint64_t coarse = 0;  // leaves out how many blocks a launch has, if it has several

    bool operator==(const Shape&) const = default;
  };

  // Nothing if the lab has no such case, or if the host code does not get through it.
  std::optional<Shape> shape_at(int64_t size) {
    if (const auto known = seen_.find(size); known != seen_.end()) return known->second;
    std::optional<Shape>& shape = seen_[size];
    Case test = test_;
    test.parameters[parameter_].value = static_cast<int>(std::min<int64_t>(size, INT32_MAX));
    if (is_stuck_ || !problem_.admit(test)) return shape;
    // Host code that reads the results of kernels may well fail where they are not run.
    is_stuck_ = runner_.call(test).verdict != CallResult::kRight;
    if (is_stuck_) return shape;
    shape.emplace();
    for (const sim::LaunchShape& launch : runner_.launches_of_last_call()) {
      uint64_t kernel = launch.block_size;
      for (const char c : launch.kernel) kernel = scramble(kernel + static_cast<unsigned char>(c));
      shape->exact = scramble(shape->exact + kernel + (launch.blocks << 20) + launch.grid.y);
      shape->coarse = scramble(shape->coarse + kernel + std::min<uint64_t>(launch.blocks, 2));
      add_tile(static_cast<int64_t>(launch.block_size));
    }
    return shape;
  }

  uint64_t coarse_shape_at(int64_t size) { return shape_at(size).value_or(Shape{}).coarse; }

  // The size nearest to `unlike` whose launches are still like those of `like`.
  int64_t last_like(int64_t like, int64_t unlike, uint64_t Shape::*aspect) {
    const uint64_t wanted = shape_at(like).value_or(Shape{}).*aspect;
    while (std::abs(unlike - like) > 1) {
      const int64_t middle = (like + unlike) / 2;
      (shape_at(middle).value_or(Shape{}).*aspect == wanted ? like : unlike) = middle;
    }
    return like;
  }

  void add_boundary(int64_t size) {
    Boundary& boundary = found_.boundaries.emplace_back(Boundary{test_, parameter_});
    boundary.before.parameters[parameter_].value =
        static_cast<int>(std::min<int64_t>(size, INT32_MAX));
  }

  // The grid last grows after `last_step`. It is full one step later, and from there on each block
  // takes more than one tile.
  void add_cap(int64_t last_step, int64_t far_below) {
    const int64_t step = last_step - last_like(last_step, far_below, &Shape::exact) + 1;
    add_boundary(last_step);
    for (const int rounds : {1, 2, 3}) add_boundary(rounds * (last_step + step));
    add_tile(last_step + step);
  }

  void add_tile(int64_t tile) {
    if (tile > 1 && tile <= INT32_MAX && std::ranges::count(found_.tiles, tile) == 0)
      found_.tiles.push_back(static_cast<int>(tile));
  }

  const Problem& problem_;
  CaseRunner runner_;
  Landmarks& found_;
  Case test_;
  size_t parameter_ = 0;
  std::map<int64_t, std::optional<Shape>> seen_;
  bool is_stuck_ = false;
};

// A tile may depend on another parameter, as a halo does on the number of steps. So where that has
// few values, several of them are tried.
std::vector<Case> contexts_for(const Form& form, size_t varied, int warp_size) {
  constexpr int kFewValues = 256;
  std::vector<Case> contexts = {smallest_case(form, warp_size)};
  for (size_t i = 0; i < form.parameters.size(); ++i) {
    const problem::Range& range = form.parameters[i];
    if (i == varied || range.kind != problem::Range::kSize || range.most > kFewValues) continue;
    for (const int divisor : {8, 3, 1}) {
      contexts.push_back(contexts.front());
      contexts.back().parameters[i].value = std::max(range.first.value, range.most / divisor);
    }
  }
  return contexts;
}

}  // namespace

sim::Inventory inventory_of(const Answer& answer, int warp_size, Code code) {
  const SimulatorBuild& build = *answer.builds[warp_size / 64];
  const bool is_optimised = code == Code::kOptimised;
  sim::Program program(is_optimised ? build.optimised_ptx : build.ptx,
                       {warp_size, is_optimised, build.name_source});
  return sim::inventory_of(program);
}

Landmarks find_landmarks(const Answer& answer, const Plan& plan, int warp_size,
                         const std::string& source) {
  sim::Inventory inventory = inventory_of(answer, warp_size, Code::kAsWritten);
  add_literals(inventory.integers, source);
  Landmarks found{.integers = {inventory.integers.begin(), inventory.integers.end()},
                  .reals = {inventory.reals.begin(), inventory.reals.end()}};

  LaunchProbe probe(answer, plan.survey(warp_size), found);
  const Form& form = answer.problem.domain().front();
  for (size_t i = 0; i < form.parameters.size(); ++i) {
    if (form.parameters[i].kind != problem::Range::kSize) continue;
    for (const Case& context : contexts_for(form, i, warp_size))
      probe.explore(context, i, form.parameters[i]);
  }
  return found;
}

}  // namespace warplab
