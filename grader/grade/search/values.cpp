#include "grade/search/values.hpp"

#include <algorithm>

namespace warplab::search {
namespace {

using problem::Elements;

// The nearest value of the right kind, if the lab allows it. An integer wraps round as it would in
// the answer, so that -1 is also the largest unsigned value.
std::optional<double> allowed(const Elements& elements, double value) {
  if (elements.type == Elements::kReal) {
    value = static_cast<float>(std::clamp(value, elements.least, elements.most));
    if (value != 0 && std::abs(value) < elements.smallest) return std::nullopt;
  } else {
    const double count = elements.most - elements.least + 1;
    value = std::trunc(value) + 0.0;
    if (value < elements.least) value += count;
    if (value > elements.most) value -= count;
  }
  return value >= elements.least && value <= elements.most ? std::optional(value) : std::nullopt;
}

// Leaves out the answer's small positive constants, which are mostly sizes.
std::vector<double> plainest_edges(const Elements& elements, const Landmarks& landmarks) {
  constexpr int64_t kLargestLikelySize = 1 << 15;
  constexpr size_t kMostEdges = 16;
  std::vector<double> wanted = {0, elements.special, -1, 1, elements.least, elements.most};
  for (const int64_t constant : landmarks.integers) {
    if (constant < 0 || constant > kLargestLikelySize)
      wanted.push_back(static_cast<double>(constant));
  }
  std::vector<double> edges;
  for (const double value : wanted) {
    const std::optional<double> edge = allowed(elements, value);
    if (edge && edges.size() < kMostEdges && std::ranges::count(edges, *edge) == 0)
      edges.push_back(*edge);
  }
  return edges;
}

}  // namespace

std::vector<Case> cases_of_one_value(const Problem& problem, const Landmarks& landmarks,
                                     int warp_size) {
  constexpr int kLargestTile = 1 << 15;
  int tile = warp_size;
  for (const int own : landmarks.tiles) tile = own <= kLargestTile ? std::max(tile, own) : tile;

  std::vector<Case> cases;
  for (const Form& form : problem.domain()) {
    Case test = smallest_case(form, warp_size);
    const auto size =
        std::ranges::find(form.parameters, problem::Range::kSize, &problem::Range::kind);
    if (size == form.parameters.end() || form.inputs.empty()) continue;
    test.parameters[size - form.parameters.begin()].value = std::min(2 * tile + 1, size->most);
    if (!problem.admit(test)) continue;
    const Elements& input = form.inputs.front();
    for (const double edge : plainest_edges(input, landmarks)) {
      cases.emplace_back(test).patterns = {{input.buffer, {{{edge}}}}};
      cases.emplace_back(test).patterns = {
          {input.buffer, {{{input.special}}, {.values = {edge}, .last = 0}}}};
    }
  }
  return cases;
}

double ValueDrawer::draw_any_edge(const Target& target) {
  const Elements& elements = target.elements;
  const bool is_real = elements.type == Elements::kReal;
  const auto beside = [&](double value) {
    const int step = dice_.one_of({0, 0, 0, 1, -1});
    return is_real ? value * (1 + step * 0x1p-10) : value + step;
  };
  const int largest_power = std::ilogb(std::max({elements.most, -elements.least, 1.0}));
  switch (dice_.weighted({20, 10, 14, 14, landmarks_.integers.empty() ? 0 : 12,
                          is_real && !landmarks_.reals.empty() ? 12 : 0,
                          target.numbers.empty() ? 0 : 20, 12, 8, is_real ? 12 : 0})) {
    case 0:
      return 0;
    case 1:
      return elements.special;
    case 2:
      return dice_.one_of({1, 1, 1, -1, -1, 2, 3, -2});
    case 3: {
      // Where a whole run must not overflow, a share of the range is an edge too.
      const int64_t share = elements.sums_stay_in_range && dice_.percent(50) ? target.length : 1;
      return (dice_.percent(50) ? elements.most : elements.least) / static_cast<double>(share);
    }
    case 4:
      return beside(static_cast<double>(dice_.among(landmarks_.integers))) *
             dice_.one_of({1, 1, 1, -1});
    case 5:
      return dice_.among(landmarks_.reals) * dice_.one_of({1.0, 1.0, -1.0, 0.5, 2.0});
    case 6:
      return beside(static_cast<double>(dice_.among(target.numbers)));
    case 7: {  // where narrower types end
      const int bits = dice_.one_of({7, 8, 11, 15, 16, 23, 24, 30, 31});
      return dice_.sign() * (std::ldexp(1, std::min(bits, largest_power)) + dice_.between(-1, 1));
    }
    case 8:
      return dice_.sign() *
             static_cast<double>(dice_.of_any_magnitude(int64_t{2} << std::min(largest_power, 52)));
    default: {  // a float that needs every bit, of any magnitude
      const int least_power = std::ilogb(std::max(elements.smallest, 0x1p-149));
      return dice_.sign() *
             std::ldexp(static_cast<double>(dice_.between(1 << 23, (1 << 24) - 1) | 1),
                        static_cast<int>(dice_.between(least_power, largest_power)) - 23);
    }
  }
}

double ValueDrawer::draw_edge(const Target& target) {
  constexpr int kTries = 16;
  for (int i = 0; i < kTries; ++i) {
    if (const auto value = allowed(target.elements, draw_any_edge(target))) return *value;
  }
  return target.elements.most;
}

// Includes the sides of a matrix, so that patterns follow its rows, its columns and its diagonal.
int64_t ValueDrawer::draw_length(const Target& target) {
  for (;;) {
    int64_t length = 0;
    switch (dice_.weighted({25, 50, target.sizes.size() > 1 ? 30 : 0, 10})) {
      case 0:
        length = dice_.one_of({1, 1, 2, 4, 4, 8, 16});
        break;
      case 1:
        length = sizes_.scale();
        break;
      case 2:
        length = dice_.among(target.sizes) * (dice_.percent(25) ? sizes_.scale() : 1) +
                 dice_.one_of({0, 0, 0, 1});
        break;
      default:
        length = dice_.of_any_magnitude(target.length);
    }
    if (length >= 1 && length <= target.length) return length;
  }
}

Layer ValueDrawer::draw_values(const Target& target) {
  const Elements& elements = target.elements;
  const double edge = draw_edge(target);
  const double opposite = allowed(elements, -edge).value_or(edge);
  Layer layer{{edge}};
  switch (dice_.weighted({38, 10, 12, 14, 18, 8})) {
    case 0:
      return layer;
    case 1:  // terms that cancel
      layer.values = edge == 0 ? std::vector{allowed(elements, 1).value_or(edge),
                                             allowed(elements, -1).value_or(edge)}
                               : std::vector{edge, opposite};
      break;
    case 2:
      for (int more = dice_.one_of({1, 1, 2, 3, 3, 7}); more > 0; --more)
        layer.values.push_back(draw_edge(target));
      break;
    case 3:  // mostly one value, or a few
      layer.source = Layer::kAtRandom;
      layer.values.resize(dice_.one_of({1, 1, 3, 7}), edge);
      for (int more = dice_.one_of({1, 1, 2}); more > 0; --more)
        layer.values.push_back(draw_edge(target));
      break;
    case 4: {
      const double other = dice_.percent(40) ? opposite : draw_edge(target);
      layer = {{std::min(edge, other), std::max(edge, other)}, Layer::kBetween};
      if (edge == other || dice_.percent(15)) layer.values = {elements.least, elements.most};
      break;
    }
    default: {  // sorted
      const double step = dice_.sign() * static_cast<double>(dice_.one_of({1, 1, 1, 2, 3, 256}));
      layer = {{dice_.percent(50) ? allowed(elements, 1).value_or(edge) : edge, step},
               Layer::kCounting};
      const double room =
          step > 0 ? elements.most - layer.values[0] : layer.values[0] - elements.least;
      const double values = std::floor(room / std::abs(step)) + 1;
      layer.hold = static_cast<uint64_t>(std::ceil(static_cast<double>(target.length) / values));
      return layer;
    }
  }
  if (dice_.percent(35)) layer.hold = draw_length(target);
  return layer;
}

// Confines the layer to an aligned run, or to one in every so many.
void ValueDrawer::place(const Target& target, Layer& layer) {
  const int64_t length = draw_length(target);
  const int64_t runs = (target.length + length - 1) / length;
  const int64_t run = dice_.one_of({int64_t{0}, runs - 1, std::min<int64_t>(1, runs - 1),
                                    dice_.between(0, runs - 1), dice_.between(0, runs - 1)});
  layer.first = run * length;
  layer.last = layer.first + length - 1;
  switch (dice_.weighted({45, 35, 10, 10})) {
    case 0:
      return;
    case 1: {
      const int64_t period = std::max(draw_length(target), length * dice_.between(2, 4));
      layer.every = period;
      layer.first =
          dice_.one_of({int64_t{0}, period - length, static_cast<int64_t>(layer.first) % period});
      break;
    }
    case 2:
      layer.first = std::max<uint64_t>(layer.first, 1);
      layer.last = Layer::kEnd;
      return;
    default:  // all but the first or the last of the run
      layer.first += dice_.between(0, 1);
      layer.last = std::max<uint64_t>(layer.first, layer.first + length - 2);
      return;
  }
  layer.last = layer.first + length - 1;
}

Pattern ValueDrawer::draw_pattern(const Target& target) {
  Pattern pattern{target.elements.buffer};
  const bool keeps_labs_values = dice_.percent(30);
  if (!keeps_labs_values) pattern.layers.push_back(draw_values(target));
  for (int patches = dice_.weighted({keeps_labs_values ? 0 : 45, 42, 13}); patches > 0; --patches)
    place(target, pattern.layers.emplace_back(draw_values(target)));
  return pattern;
}

void ValueDrawer::draw_numbers(const Form& form, Case& test) {
  for (size_t i = 0; i < form.parameters.size(); ++i) {
    const problem::Range& range = form.parameters[i];
    if (range.kind != problem::Range::kNumber) continue;
    const Elements kind{"", Elements::kSigned, 1.0 * range.first.value, 1.0 * range.most};
    test.parameters[i].value = static_cast<int>(draw_edge({kind, 1}));
  }
}

void ValueDrawer::draw_patterns(const Problem& problem, const Form& form, Case& test) {
  std::vector<Pattern> patterns;
  for (const Buffer& buffer : problem.buffers(test)) {
    const Elements* elements = form.elements_of(buffer.name);
    if (elements == nullptr || buffer.bytes == 0) continue;
    if (form.inputs.size() > 1 && dice_.percent(25)) continue;
    Target target{*elements, static_cast<int64_t>(buffer.bytes / buffer.element_bytes)};
    for (size_t i = 0; i < form.parameters.size(); ++i) {
      const problem::Range::Kind kind = form.parameters[i].kind;
      if (kind == problem::Range::kNumber) target.numbers.push_back(test.parameters[i].value);
      if (kind == problem::Range::kSize) target.sizes.push_back(test.parameters[i].value);
    }
    const auto earlier = std::ranges::find(test.patterns, buffer.name, &Pattern::buffer);
    if (earlier == test.patterns.end() || earlier->layers.size() > 3) {
      patterns.push_back(draw_pattern(target));
    } else {
      place(target, patterns.emplace_back(*earlier).layers.emplace_back(draw_values(target)));
    }
  }
  test.patterns = std::move(patterns);
}

}  // namespace warplab::search
