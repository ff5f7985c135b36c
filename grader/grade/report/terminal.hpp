// Reports as text for a person.
#pragma once

#include <functional>

#include "grade/report/report.hpp"

namespace warplab {

struct Style {
  bool colour = false;
  std::string_view answer_path = {};  // if given, it is printed in place of a lab's "kernel.cu"

  Style with_answer_at(std::string_view path) const { return {colour, path}; }
  std::string path_of(const std::string& file) const {
    return file == "kernel.cu" && !answer_path.empty() ? std::string(answer_path) : file;
  }
};

// Returns the text of a source file that a finding names, or "" if there is none to be had.
using SourceReader = std::function<std::string(const std::string& file)>;

std::string render(const Finding& finding, const SourceReader& read, Style style);
std::string render(const Finding& finding, const LabReport& lab, Style style);
std::string render(const LabReport& lab, Style style);
std::string render(const RunReport& report, const SourceReader& read, Style style);
std::string render_counters(const std::vector<sim::LaunchCost>& launches);

// Wraps a paragraph at 100 columns.
std::string wrapped(const std::string& text, std::string_view indent);

// Returns the lines that close a grading: the total, the seed, and what to do next.
std::string render_summary(const Report& report, Style style);

}  // namespace warplab
