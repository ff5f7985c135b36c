#include "explain/page.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "explain/launch_figure.hpp"
#include "explain/thread_figure.hpp"
#include "explain/words.hpp"
#include "system/markup.hpp"

namespace warplab::embedded {
extern const std::string_view figure_css;
extern const std::string_view page_css;
extern const std::string_view page_html;
extern const std::string_view page_js;
}  // namespace warplab::embedded

namespace warplab::explain {
namespace {

using nlohmann::json;

json json_of(const SourceLine& line) { return {{"file", line.file}, {"line", line.line}}; }

json json_of(const std::vector<SourceLine>& lines) {
  json list = json::array();
  for (const SourceLine& line : lines) list.push_back(json_of(line));
  return list;
}

json json_of(const Finding& finding) {
  return {{"kind", name_of(finding.kind)},  {"severity", name_of(finding.severity)},
          {"message", finding.message},     {"where", finding.where},
          {"count", finding.count},         {"explanation", finding.explanation},
          {"handout", finding.see.file},    {"section", finding.see.title},
          {"sites", json_of(finding.sites)}};
}

// There can be half a million, so each is a line of tab-separated fields: thread, action, element,
// value, and the thread and the row that the value came from.
std::string touches_of(const sim::Trace& trace, const Rows& rows, const Row& row) {
  std::string lines;
  for (const sim::TracedOperation* operation : row.operations) {
    for (const sim::Touch& touch : operation->touches) {
      const uint32_t origin = rows.origin_of(touch);
      const bool has_sender =
          touch.from_step != sim::kNoStep || operation->action == sim::TracedOperation::kShuffle;
      lines +=
          fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", touch.thread, static_cast<int>(operation->action),
                      element_of(trace, *operation, touch), value_of(trace, *operation, touch),
                      has_sender ? std::to_string(touch.from_thread) : "",
                      origin != kNoRow ? std::to_string(origin) : "");
    }
  }
  return lines;
}

json json_of(const BlockScene& scene) {
  constexpr std::array kKinds = {"work", "exchange", "warp-barrier", "block-barrier", "stopped"};
  const sim::Trace& trace = scene.run.trace;
  const std::vector<ShownRace> races = shown_races(scene.run);
  json rows = json::array();
  for (const Row& row : scene.rows.list) {
    std::string threads;
    for (uint32_t thread = 0; thread < scene.launch.block_size; ++thread)
      threads += row.threads[thread] ? '1' : '0';
    json ends = json::array();
    for (const ShownRace shown : races) {
      for (const sim::RaceEnd end : row.race_ends) {
        if (end.race == shown.race)
          ends.push_back({{"finding", shown.finding}, {"thread", end.thread}});
      }
    }
    rows.push_back({{"kind", kKinds.at(row.kind)},
                    {"site", json_of(trace.places[row.place])},
                    {"deeds", deeds_of(trace, row)},
                    {"rounds", row.rounds},
                    {"threads", threads},
                    {"races", ends},
                    {"touches", touches_of(trace, scene.rows, row)}});
  }
  json warps = json::array();
  for (uint32_t first = 0; first < scene.launch.block_size; first += trace.warp_size)
    warps.push_back(to_svg(draw_threads(scene, scene.warp_of(first), true), false));
  return {{"index", scene.block},
          {"rows", std::move(rows)},
          {"figure", to_svg(draw_threads(scene, scene.whole(), true), false)},
          {"warps", std::move(warps)}};
}

json json_of(const TracedRun& run, const sim::TracedLaunch& launch) {
  json blocks = json::array();
  for (const auto& [index, block] : launch.blocks) {
    const Rows rows = arrange(run.trace, block);
    blocks.push_back(json_of(BlockScene{run, launch, index, rows}));
  }
  return {{"number", launch.number},        {"kernel", launch.kernel},
          {"sites", json_of(launch.sites)}, {"gridSize", launch.grid_size},
          {"blockSize", launch.block_size}, {"blocks", std::move(blocks)}};
}

json json_of(const CountedCode& code) {
  std::map<SourceLine, sim::Counters> by_line;
  for (const sim::LaunchCost& launch : code.launches) {
    for (const auto& [line, counters] : launch.lines) {
      const SourceLine place =
          code.sources.contains(line.file) && line.line > 0 ? line : SourceLine{};
      for (const auto& [name, count] : counters) by_line[place][name] += count;
    }
  }
  json lines = json::array();
  for (const auto& [line, counters] : by_line)
    lines.push_back({{"site", json_of(line)}, {"counters", counters}});
  return {{"name", code.name},
          {"sources", code.sources},
          {"launches", code.launches.size()},
          {"seconds", code.modelled_seconds},
          {"lines", std::move(lines)}};
}

json json_of(const TracedRun& run, const Viewpoint& start) {
  constexpr std::array kViews = {"launches", "block", "warp"};
  json data = {{"circumstances", run.circumstances},
               {"exitCode", run.exit_code},
               {"warpSize", run.trace.warp_size},
               {"launchCount", run.trace.launch_count},
               {"sources", run.sources},
               {"figure", to_svg(draw_launches(run, true), false)},
               {"countedAt", run.counted_at},
               {"findings", json::array()},
               {"launches", json::array()},
               {"counted", json::array()},
               {"start",
                {{"view", kViews.at(static_cast<size_t>(start.view))},
                 {"launch", start.launch != nullptr ? start.launch->number : 0},
                 {"block", start.block},
                 {"thread", start.thread}}}};
  for (const Finding& finding : run.findings) data["findings"].push_back(json_of(finding));
  for (const sim::TracedLaunch& launch : run.trace.launches)
    data["launches"].push_back(json_of(run, launch));
  for (const CountedCode& code : run.counted) data["counted"].push_back(json_of(code));
  return data;
}

// No text in it can then end the element that holds it. A search and replace in place would take
// quadratic time.
std::string without_angle_brackets(const std::string& json_text) {
  std::string safe;
  for (const char c : json_text) {
    if (c == '<')
      safe += "\\u003c";
    else
      safe += c;
  }
  return safe;
}

}  // namespace

std::string render_page(const TracedRun& run, const Viewpoint& start, const std::string& title) {
  const std::string data = json_of(run, start).dump(-1, ' ', false, json::error_handler_t::replace);
  return fill_template(embedded::page_html,
                       {{"title", escape_markup(title.empty() ? run.subject : title)},
                        {"figure_css", std::string(embedded::figure_css)},
                        {"page_css", std::string(embedded::page_css)},
                        {"page_js", std::string(embedded::page_js)},
                        {"data", without_angle_brackets(data)}});
}

bool is_page(std::string_view text) {
  // The template's first two lines name this program.
  const std::string_view page = embedded::page_html;
  return text.starts_with(page.substr(0, page.find('\n', page.find('\n') + 1)));
}

std::string render_figure(const TracedRun& run, const Viewpoint& point, const std::string& title) {
  Figure figure;
  if (point.view == View::kLaunches || point.launch == nullptr) {
    figure = draw_launches(run, false);
  } else {
    const Rows rows = arrange(run.trace, point.launch->blocks.at(point.block));
    const BlockScene scene{run, *point.launch, point.block, rows};
    figure = draw_threads(
        scene, point.view == View::kWarp ? scene.warp_of(point.thread) : scene.whole(), false);
  }
  if (!title.empty()) figure.title = title;
  return to_svg(figure, true);
}

}  // namespace warplab::explain
