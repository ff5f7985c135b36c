// The SVG primitives that figures are made of. Each takes a CSS class, which figure.css styles.
#pragma once

#include <string>
#include <vector>

namespace warplab::explain {

struct Attribute {
  Attribute(std::string_view name, std::string_view value);
  Attribute(std::string_view name, double value);

  std::string markup;
};

struct Point {
  double x = 0;
  double y = 0;
};

// `inner` is markup. Words and attributes' values are escaped.
std::string element(std::string_view name, const std::vector<Attribute>& attributes,
                    const std::string& inner = "");
std::string text(std::string_view css_class, Point at, std::string_view words);
std::string box(std::string_view css_class, Point corner, double width, double height,
                double radius);
std::string path(std::string_view css_class,
                 const std::string& outline);  // nothing if that is empty

// These return path data. Several can be concatenated into one outline for `path`.
std::string line(Point from, Point to);
std::string curve(Point from, Point to);  // leaves and arrives vertically
std::string zigzag(Point from, Point to);
std::string square(Point centre, double radius);
std::string ring(Point centre, double radius);
std::string diamond(Point centre, double radius);
std::string cross(Point centre, double radius);

// Estimates the width of a text. It errs on the wide side, since the reader's font is not known.
double width_of(std::string_view words);

struct LegendEntry {
  std::string sample;  // markup, about 24 by 14 around the origin
  std::string words;
};

struct Figure {
  std::string title;
  std::string subtitle;
  std::string description;  // for screen readers
  double width = 0;
  double height = 0;  // of `body`, which starts at y = 0
  std::string body = {};
  std::vector<LegendEntry> legend = {};
  std::vector<std::string> fault_notes = {};  // captions of faults, shown under the body
};

// A figure that stands alone embeds figure.css. One inside the page uses the page's copy.
std::string to_svg(const Figure& figure, bool stands_alone);

}  // namespace warplab::explain
