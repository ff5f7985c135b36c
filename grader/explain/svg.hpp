// The pieces that every figure is made of. Their looks are in figure.css.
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
std::string text(std::string_view look, Point at, std::string_view words);
std::string box(std::string_view look, Point corner, double width, double height, double radius);
std::string path(std::string_view look, const std::string& outline);  // nothing if that is empty

// Outlines, which can be joined into one path.
std::string line(Point from, Point to);
std::string curve(Point from, Point to);  // leaves and arrives vertically
std::string zigzag(Point from, Point to);
std::string square(Point centre, double radius);
std::string ring(Point centre, double radius);
std::string diamond(Point centre, double radius);
std::string cross(Point centre, double radius);

// Errs on the wide side, since the reader's font is not known.
double width_of(std::string_view words);

struct LegendEntry {
  std::string sample;  // markup, about 24 by 14 around the origin
  std::string words;
};

struct Figure {
  std::string title;
  std::string subtitle;
  std::string description;  // for a reader who cannot see it
  double width = 0;
  double height = 0;  // of `body`, which starts at y = 0
  std::string body = {};
  std::vector<LegendEntry> legend = {};
  std::vector<std::string> alarms = {};  // lines of text under the body
};

// A figure inside the page takes the page's copy of the style sheet.
std::string to_svg(const Figure& figure, bool stands_alone);

}  // namespace warplab::explain
