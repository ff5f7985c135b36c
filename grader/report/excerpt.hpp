// Text for places that limit its size.
#pragma once

#include "report/terminal.hpp"
#include "system/text.hpp"

namespace warplab {

// Printable, at most `most` bytes, and cut between characters.
inline std::string excerpt(std::string_view bytes, size_t most) {
  constexpr std::string_view kMark = "\n(cut short)\n";
  std::string text = printable(bytes);
  if (text.size() <= most) return text;
  size_t end = most > kMark.size() ? most - kMark.size() : 0;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;
  return text.substr(0, end).append(kMark.substr(0, most));
}

// What the terminal shows of a lab.
inline std::string feedback(const LabReport& lab, size_t most = 32'000) {
  return excerpt(render(lab, {}), most);
}

}  // namespace warplab
