#include "explain/svg.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/markup.hpp"
#include "explain/labels.hpp"

namespace warplab::embedded {
extern const std::string_view figure_css;
}

namespace warplab::explain {
namespace {

constexpr double kMargin = 20;
constexpr double kHeadHeight = 66;
constexpr double kLineHeight = 22;
constexpr double kLetterWidth = 7.1;

// Rounds to a tenth. Adding zero turns -0 into 0.
double rounded(double value) { return std::round(value * 10) / 10 + 0.0; }

std::string move_to(Point point) {
  return fmt::format("M{:g} {:g}", rounded(point.x), rounded(point.y));
}

std::string translated(Point to, const std::string& inner) {
  return element("g",
                 {{"transform", fmt::format("translate({:g} {:g})", rounded(to.x), rounded(to.y))}},
                 inner);
}

std::string draw_legend(const Figure& figure, double& y) {
  constexpr double kSampleWidth = 30;
  std::string markup;
  double x = kMargin;
  for (const LegendEntry& entry : figure.legend) {
    const double width = kSampleWidth + width_of(entry.words) + 14;
    if (x + width > figure.width) {
      x = kMargin;
      y += kLineHeight;
    }
    markup +=
        translated({x + 12, y}, entry.sample) + text("soft", {x + kSampleWidth, y}, entry.words);
    x += width;
  }
  return markup;
}

}  // namespace

Attribute::Attribute(std::string_view name, std::string_view value)
    : markup(fmt::format(" {}=\"{}\"", name, escape_markup(value))) {}

Attribute::Attribute(std::string_view name, double value)
    : markup(fmt::format(" {}=\"{:g}\"", name, rounded(value))) {}

std::string element(std::string_view name, const std::vector<Attribute>& attributes,
                    const std::string& inner) {
  std::string markup = fmt::format("<{}", name);
  for (const Attribute& attribute : attributes) markup += attribute.markup;
  return inner.empty() ? markup + "/>\n" : fmt::format("{}>{}</{}>\n", markup, inner, name);
}

std::string text(std::string_view css_class, Point at, std::string_view words) {
  constexpr double kToBaseline = 4;
  std::vector<Attribute> attributes = {{"x", at.x}, {"y", at.y + kToBaseline}};
  if (!css_class.empty()) attributes.emplace_back("class", css_class);
  return element("text", attributes, escape_markup(words));
}

std::string box(std::string_view css_class, Point corner, double width, double height,
                double radius) {
  return element("rect", {{"class", css_class},
                          {"x", corner.x},
                          {"y", corner.y},
                          {"width", width},
                          {"height", height},
                          {"rx", radius}});
}

std::string path(std::string_view css_class, const std::string& outline) {
  return outline.empty() ? "" : element("path", {{"class", css_class}, {"d", outline}});
}

std::string line(Point from, Point to) {
  const double across = rounded(to.x - from.x);
  const double down = rounded(to.y - from.y);
  if (down == 0) return move_to(from) + fmt::format("h{:g}", across);
  return move_to(from) +
         (across == 0 ? fmt::format("v{:g}", down) : fmt::format("l{:g} {:g}", across, down));
}

std::string curve(Point from, Point to) {
  const double across = rounded(to.x - from.x);
  const double down = rounded(to.y - from.y);
  if (across == 0) return line(from, to);
  if (down == 0) return move_to(from) + fmt::format("c0 -14 {0:g} -14 {0:g} 0", across);
  const double bend = std::round(down * 0.3) + 0.0;
  return move_to(from) + fmt::format("c0 {:g} {:g} {:g} {:g} {:g}", bend, across,
                                     rounded(down - bend), across, down);
}

std::string zigzag(Point from, Point to) {
  constexpr double kTooth = 7;
  constexpr double kDepth = 3.5;
  const Point way{to.x - from.x, to.y - from.y};
  const double length = std::sqrt(way.x * way.x + way.y * way.y);
  const int teeth = static_cast<int>(length / kTooth);
  std::string outline = move_to(from);
  for (int tooth = 0; tooth < teeth; ++tooth) {
    const double along = (tooth + 0.5) / teeth;
    const double aside = (tooth % 2 == 0 ? kDepth : -kDepth) / length;
    outline += fmt::format("L{:g} {:g}", rounded(from.x + way.x * along - way.y * aside),
                           rounded(from.y + way.y * along + way.x * aside));
  }
  return outline + fmt::format("L{:g} {:g}", rounded(to.x), rounded(to.y));
}

std::string square(Point centre, double radius) {
  return move_to({centre.x - radius, centre.y - radius}) +
         fmt::format("h{0:g}v{0:g}h-{0:g}z", 2 * radius);
}

std::string ring(Point centre, double radius) {
  return move_to({centre.x, centre.y - radius}) + fmt::format("a{0:g} {0:g} 0 1 0 .01 0z", radius);
}

std::string diamond(Point centre, double radius) {
  return move_to({centre.x, centre.y - radius}) +
         fmt::format("l{0:g} {0:g}-{0:g} {0:g}-{0:g}-{0:g}z", radius);
}

std::string cross(Point centre, double radius) {
  const auto [x, y] = centre;
  return line({x - radius, y - radius}, {x + radius, y + radius}) +
         line({x - radius, y + radius}, {x + radius, y - radius});
}

double width_of(std::string_view words) { return kLetterWidth * static_cast<double>(words.size()); }

std::string to_svg(const Figure& figure, bool stands_alone) {
  const auto letters = static_cast<size_t>((figure.width - 2 * kMargin) / kLetterWidth);
  std::string content = text("title", {kMargin, 26}, shortened(figure.title, letters * 2 / 3)) +
                        text("soft", {kMargin, 48}, shortened(figure.subtitle, letters)) +
                        translated({0, kHeadHeight}, figure.body);
  double y = kHeadHeight + figure.height + kLineHeight;
  for (const std::string& note : figure.fault_notes) {
    content += text("alarm", {kMargin, y}, shortened(note, letters));
    y += kLineHeight;
  }
  content += element("g", {{"class", "legend"}}, draw_legend(figure, y));
  const double height = y + kMargin;

  std::string head = element("title", {}, escape_markup(figure.title)) +
                     element("desc", {}, escape_markup(figure.description));
  if (stands_alone) head += element("style", {}, std::string(embedded::figure_css));
  return element(
      "svg",
      {{"xmlns", "http://www.w3.org/2000/svg"},
       {"class", "figure"},
       {"role", "img"},
       {"width", figure.width},
       {"height", height},
       {"viewBox", fmt::format("0 0 {:g} {:g}", rounded(figure.width), rounded(height))}},
      "\n" + head + box("paper", {0.5, 0.5}, figure.width - 1, height - 1, 10) + content);
}

}  // namespace warplab::explain
