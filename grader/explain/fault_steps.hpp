// The picture of one fault: its threads side by side, and what each did, in words.
#pragma once

#include "grade/run/traced.hpp"

namespace warplab::explain {

struct FaultRow {
  std::string_view look;           // a class in page.css
  std::optional<uint32_t> column;  // or nothing, for a barrier of both threads
  SourceLine site;
  std::string words;
};

struct FaultPicture {
  std::vector<std::string> threads = {};
  std::vector<FaultRow> rows = {};  // none, if the fault's threads were not followed
};

FaultPicture picture_of(const sim::Trace& trace, const Finding& finding);

}  // namespace warplab::explain
