#include "base/markup.hpp"

#include "base/text.hpp"

namespace warplab {

std::string escape_markup(std::string_view bytes) {
  // The last two are valid UTF-8, but no XML parser takes them.
  constexpr std::pair<std::string_view, std::string_view> kEscapes[] = {
      {"&", "&amp;"}, {"<", "&lt;"},        {">", "&gt;"},       {"\"", "&quot;"},
      {"'", "&#39;"}, {"\uFFFE", "\uFFFD"}, {"\uFFFF", "\uFFFD"}};
  std::string text = printable(bytes);
  for (const auto& [from, to] : kEscapes) text = replace_all(std::move(text), from, to);
  return text;
}

std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values) {
  std::string result;
  for (size_t open = text.find('@'); open != std::string_view::npos; open = text.find('@')) {
    const size_t close = text.find('@', open + 1);
    if (close == std::string_view::npos) break;
    const auto value = values.find(std::string(text.substr(open + 1, close - open - 1)));
    if (value == values.end()) {
      result += text.substr(0, close);
      text.remove_prefix(close);
    } else {
      result.append(text.substr(0, open)).append(value->second);
      text.remove_prefix(close + 1);
    }
  }
  return result.append(text);
}

}  // namespace warplab
