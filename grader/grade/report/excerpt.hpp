// Shortens text for platforms and formats that limit its size.
#pragma once

#include "base/text.hpp"
#include "grade/report/terminal.hpp"

namespace warplab {

// Makes the text printable, and cuts it between two UTF-8 characters if it is too long.
inline std::string excerpt(std::string_view bytes, size_t max_bytes) {
  constexpr std::string_view kMark = "\n(cut short)\n";
  std::string text = printable(bytes);
  if (text.size() <= max_bytes) return text;
  size_t end = max_bytes > kMark.size() ? max_bytes - kMark.size() : 0;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;
  return text.substr(0, end).append(kMark.substr(0, max_bytes));
}

// Returns what the terminal shows for a lab, without colour.
inline std::string feedback_text(const LabReport& lab, size_t max_bytes = 32'000) {
  return excerpt(render(lab, {}), max_bytes);
}

}  // namespace warplab
