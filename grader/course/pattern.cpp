#include "course/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/fault.hpp"

namespace warplab {
namespace {

using problem::Elements;

template <class T>
double element_at(const std::byte* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return static_cast<double>(value);
}

// Rounds the value as the buffer holds it. Returns false if the lab does not allow it.
bool store(const Elements& elements, uint64_t bytes, std::byte* place, double value) {
  if (std::isnan(value) || value < elements.least || value > elements.most) return false;
  if (elements.type != Elements::kReal) {
    const auto whole = static_cast<int64_t>(value);
    std::memcpy(place, &whole, bytes);
    return static_cast<double>(whole) == value;
  }
  const auto single = static_cast<float>(value);
  std::memcpy(place, bytes == sizeof single ? static_cast<const void*>(&single) : &value, bytes);
  return value == 0 || __builtin_fabs(value) >= elements.smallest;
}

// The layer's value number `turn`.
double value_of(const Layer& layer, const Elements& elements, uint64_t turn, uint64_t salt) {
  const double* values = layer.values.data();
  if (layer.source == Layer::kInTurn) return values[turn % layer.values.size()];
  if (layer.source == Layer::kCounting) return values[0] + values[1] * static_cast<double>(turn);
  const uint64_t bits = scramble(salt + turn);
  if (layer.source == Layer::kAtRandom) return values[bits % layer.values.size()];

  const double share = static_cast<double>(bits >> 11) * 0x1p-53;
  if (elements.type != Elements::kReal)
    return __builtin_floor(values[0] + share * (values[1] - values[0] + 1));
  const double real = values[0] + share * (values[1] - values[0]);
  return __builtin_fabs(real) < elements.smallest ? 0 : real;
}

bool apply_layer(const Layer& layer, const TypedBytes& buffer, uint64_t salt) {
  const uint64_t size = buffer.size();
  const uint64_t each = buffer.element_bytes;
  const uint64_t length = std::min(layer.last - layer.first, size) + 1;
  const bool is_random = layer.source == Layer::kAtRandom || layer.source == Layer::kBetween;
  std::byte* const bytes = buffer.bytes.data();
  for (uint64_t start = layer.first; start < size; start += layer.every != 0 ? layer.every : size) {
    const uint64_t count = std::min(length, size - start);
    for (uint64_t i = 0; i < count; ++i) {
      const double value =
          value_of(layer, buffer.elements, i / layer.hold + (is_random ? start : 0), salt);
      if (!store(buffer.elements, each, bytes + (start + i) * each, value)) return false;
    }
  }
  return true;
}

// The sum of a run is the difference of two running totals.
bool sums_stay_in_range(const TypedBytes& buffer) {
  double total = 0;
  double lowest = 0;
  double highest = 0;
  for (uint64_t i = 0, size = buffer.size(); i < size; ++i) {
    total += buffer[i];
    if (total - lowest > buffer.elements.most || total - highest < buffer.elements.least)
      return false;
    if (total < lowest) lowest = total;
    if (total > highest) highest = total;
  }
  return true;
}

std::string joined_values(const Layer& layer, std::string_view between, std::string_view at_end) {
  std::string text;
  for (size_t i = 0; i < layer.values.size(); ++i) {
    if (i > 0) text += i + 1 == layer.values.size() ? at_end : between;
    text += number_text(layer.values[i]);
  }
  return text;
}

std::string words_of(const Layer& layer) {
  std::string words;
  if (layer.values.size() == 1) {
    const bool is_plural = layer.first != layer.last;
    words = number_text(layer.values[0]);
    if (is_plural && (words == "0" || words == "1")) words = words == "0" ? "zeros" : "ones";
    if (layer.covers_all()) words = "all " + words;
  } else if (layer.source == Layer::kInTurn) {
    words = joined_values(layer, ", ", " and ") + " in turn";
  } else if (layer.source == Layer::kAtRandom) {
    words = joined_values(layer, ", ", " or ") + " at random";
  } else if (layer.source == Layer::kBetween) {
    words = "random values from " + joined_values(layer, "", " to ");
  } else {
    words = "values that count from " + joined_values(layer, "", " in steps of ");
  }
  if (layer.hold > 1) words += fmt::format(" (each {} times in a row)", layer.hold);
  if (layer.covers_all()) return words;
  if (layer.last == Layer::kEnd) return fmt::format("{} from {} on", words, layer.first);
  words += fmt::format(" at {}", layer.first);
  if (layer.last != layer.first) words += fmt::format(" to {}", layer.last);
  return layer.every == 0 ? words : fmt::format("{} and every {} from there", words, layer.every);
}

class LayerParser {
 public:
  explicit LayerParser(const std::string& text) : text_(text), next_(text.c_str()) {}

  std::vector<Layer> parse() {
    std::vector<Layer> layers = {layer()};
    while (take(';')) layers.push_back(layer());
    expect(*next_ == '\0');
    return layers;
  }

 private:
  Layer layer() {
    Layer layer{{number()}};
    for (const auto source :
         {Layer::kInTurn, Layer::kAtRandom, Layer::kBetween, Layer::kCounting}) {
      if (layer.values.size() == 1 && *next_ == source) layer.source = source;
      while (layer.source == source && take(source)) layer.values.push_back(number());
    }
    const bool takes_two = layer.source == Layer::kBetween || layer.source == Layer::kCounting;
    expect(!takes_two || layer.values.size() == 2);
    if (take('*')) layer.hold = index();
    if (take('@')) {
      layer.first = layer.last = index();
      if (take('-')) layer.last = std::isdigit(*next_) != 0 ? index() : Layer::kEnd;
      if (take('/')) layer.every = index();
    }
    expect(layer.hold > 0 && layer.first <= layer.last &&
           (layer.every == 0 || layer.every > layer.last - layer.first));
    return layer;
  }

  double number() {
    char* end = nullptr;
    const double value = std::strtod(next_, &end);
    expect(end != next_ && std::isfinite(value));
    // A value with a point or an exponent stands for the nearest float.
    const bool is_whole = std::all_of(next_, static_cast<const char*>(end),
                                      [](char c) { return c == '-' || std::isdigit(c) != 0; });
    next_ = end;
    return is_whole ? value : static_cast<float>(value);
  }

  uint64_t index() {
    expect(std::isdigit(*next_) != 0);
    char* end = nullptr;
    const uint64_t value = std::strtoull(next_, &end, 10);
    next_ = end;
    expect(value < uint64_t{1} << 40);
    return value;
  }

  bool take(char wanted) {
    if (*next_ != wanted) return false;
    ++next_;
    return true;
  }

  void expect(bool holds) const {
    if (holds) return;
    throw Fault(fmt::format("'{}' is not a pattern of values, such as 1;0@64-127", text_));
  }

  const std::string& text_;
  const char* next_;
};

}  // namespace

double TypedBytes::operator[](uint64_t index) const {
  const std::byte* place = bytes.data() + index * element_bytes;
  if (elements.type == Elements::kReal)
    return element_bytes == 4 ? element_at<float>(place) : element_at<double>(place);
  uint64_t bits = 0;
  std::memcpy(&bits, place, element_bytes);
  const uint64_t unused = 64 - 8 * element_bytes;
  return elements.type == Elements::kUnsigned
             ? static_cast<double>(bits)
             : static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
}

bool apply(const Pattern& pattern, const TypedBytes& buffer) {
  // So that two buffers with the same random pattern still differ.
  uint64_t salt = 0;
  for (const char c : pattern.buffer) salt = scramble(salt + static_cast<unsigned char>(c));
  return std::ranges::all_of(
             pattern.layers,
             [&](const Layer& layer) { return apply_layer(layer, buffer, salt); }) &&
         (!buffer.elements.sums_stay_in_range || sums_stay_in_range(buffer));
}

std::string number_text(double value) {
  if (value == std::floor(value) && std::abs(value) <= 0x1p53) return fmt::format("{:.0f}", value);
  return fmt::format("{}", static_cast<float>(value));
}

std::string to_text(const Pattern& pattern) {
  std::string text;
  for (const Layer& layer : pattern.layers) {
    const std::string between(1, layer.source);
    text += (text.empty() ? "" : ";") + joined_values(layer, between, between);
    if (layer.hold > 1) text += fmt::format("*{}", layer.hold);
    if (layer.covers_all()) continue;
    text += fmt::format("@{}", layer.first);
    if (layer.last != layer.first)
      text += layer.last == Layer::kEnd ? "-" : fmt::format("-{}", layer.last);
    if (layer.every != 0) text += fmt::format("/{}", layer.every);
  }
  return text;
}

Pattern parse_pattern(const std::string& buffer, const std::string& text) {
  return {buffer, LayerParser(text).parse()};
}

std::string to_words(const Pattern& pattern) {
  std::string words = pattern.layers.front().covers_all() ? "" : "the lab's usual values";
  const char* link = ", but ";
  for (const Layer& layer : pattern.layers)
    words += (words.empty() ? "" : std::exchange(link, ", and ")) + words_of(layer);
  return words;
}

}  // namespace warplab
