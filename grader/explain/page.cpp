#include "explain/page.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/archives.hpp"
#include "base/markup.hpp"
#include "explain/fault_steps.hpp"
#include "explain/labels.hpp"
#include "explain/launch_figure.hpp"
#include "explain/thread_figure.hpp"
#include "simulator/cost/tally.hpp"

namespace warplab::embedded {
extern const std::string_view counters_js;
extern const std::string_view fault_view_js;
extern const std::string_view figure_css;
extern const std::string_view memory_view_js;
extern const std::string_view page_css;
extern const std::string_view page_html;
extern const std::string_view page_js;
}  // namespace warplab::embedded

namespace warplab::explain {
namespace {

using nlohmann::json;

constexpr size_t kMostBytesOfBlocks = 2'600'000;  // which keeps a page under 3 MB

json json_of(const SourceLine& line) { return {{"file", line.file}, {"line", line.line}}; }

json json_of(const std::vector<SourceLine>& lines) {
  json list = json::array();
  for (const SourceLine& line : lines) list.push_back(json_of(line));
  return list;
}

json json_of(const sim::Dim3& size) { return {size.x, size.y, size.z}; }

json json_of(const Viewpoint& point) {
  constexpr std::array kViews = {"launches", "block", "warp", "memory", "fault"};
  return {{"view", kViews.at(static_cast<size_t>(point.view))},
          {"launch", point.launch != nullptr ? point.launch->number : 0},
          {"block", point.block},
          {"thread", point.thread},
          {"step", point.row ? json(*point.row) : json()},
          {"finding", point.finding ? json(*point.finding) : json()}};
}

json json_of(const FaultPicture& picture) {
  json rows = json::array();
  for (const FaultRow& row : picture.rows) {
    rows.push_back({{"look", row.look},
                    {"column", row.column ? json(*row.column) : json()},
                    {"site", json_of(row.site)},
                    {"words", row.words}});
  }
  return {{"threads", picture.threads}, {"rows", std::move(rows)}};
}

json json_of_finding(const TracedRun& run, uint32_t index) {
  const Finding& finding = run.findings[index];
  json viewpoints = json::array();
  for (const Viewpoint& point : viewpoints_of(run, index))
    viewpoints.push_back(json_of(for_page(run, point, {})));
  return {{"kind", name_of(finding.kind)},
          {"severity", name_of(finding.severity)},
          {"message", finding.message},
          {"where", finding.where},
          {"count", finding.count},
          {"explanation", finding.explanation},
          {"handout", finding.see.file},
          {"section", finding.see.title},
          {"sites", json_of(finding.sites)},
          {"viewpoints", std::move(viewpoints)},
          {"picture", json_of(picture_of(run.trace, finding))}};
}

std::string text_of(const json& data) {
  return data.dump(-1, ' ', false, json::error_handler_t::replace);
}

// There can be half a million effects, so each is a line of tab-separated fields: thread, offset,
// element, value, and the thread and the row that the value came from.
json json_of(const sim::Trace& trace, const Rows& rows, const sim::TracedOperation& operation) {
  std::string effects;
  for (const sim::ThreadEffect& effect : operation.effects) {
    const uint32_t origin = rows.origin_of(effect);
    const bool has_sender =
        effect.from_step != sim::kNoStep || operation.action == sim::TracedOperation::kShuffle;
    effects += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", effect.thread, effect.offset,
                           element_of(trace, operation, effect), value_of(trace, operation, effect),
                           has_sender ? std::to_string(effect.from_thread) : "",
                           origin != kNoRow ? std::to_string(origin) : "");
  }
  const bool has_array = operation.action <= sim::TracedOperation::kAtomic;
  return {{"name", has_array ? trace.arrays[operation.array].name : ""},
          {"action", operation.action},
          {"site", operation.site},
          {"buffer", operation.buffer},
          {"bytes", operation.type.bytes},
          {"passes", operation.passes.needed},
          {"fewestPasses", operation.passes.fewest},
          {"sectors", operation.sectors},
          {"effects", std::move(effects)}};
}

json json_of(const BlockScene& scene) {
  constexpr std::array kKinds = {"work",          "exchange", "warp-barrier",
                                 "block-barrier", "stopped",  "unrecorded"};
  const sim::Trace& trace = scene.run.trace;
  const auto flags_of = [&](const Threads& threads) {
    std::string flags;
    for (uint32_t thread = 0; thread < scene.launch.block_size(); ++thread)
      flags += threads[thread] ? '1' : '0';
    return flags;
  };
  json rows = json::array();
  for (const Row& row : scene.rows.list) {
    json operations = json::array();
    for (const sim::TracedOperation* operation : row.operations)
      operations.push_back(json_of(trace, scene.rows, *operation));
    rows.push_back({{"kind", kKinds.at(row.kind)},
                    {"site", json_of(trace.places[row.place])},
                    {"deeds", actions_of(trace, row)},
                    {"rounds", row.rounds},
                    {"threads", flags_of(row.threads)},
                    {"absent", row.is_broken ? flags_of(row.absent) : ""},
                    {"operations", std::move(operations)}});
  }
  json warps = json::array();
  for (uint32_t first = 0; first < scene.launch.block_size(); first += trace.warp_size)
    warps.push_back(to_svg(draw_threads(scene, scene.warp_of(first), true), false));
  return {{"rows", std::move(rows)},
          {"figure", to_svg(draw_threads(scene, scene.whole(), true), false)},
          {"warps", std::move(warps)}};
}

// Compresses as many blocks as fit: first the one that the page opens at, then those with a fault.
json packed_blocks(const TracedRun& run, const Viewpoint& start) {
  std::vector<Viewpoint> blocks;
  for (const sim::TracedLaunch& launch : run.trace.launches) {
    for (const auto& [index, block] : launch.blocks)
      blocks.push_back({.launch = &launch, .block = index});
  }
  std::ranges::stable_sort(blocks, {}, [&](const Viewpoint& point) {
    return std::tuple(point.launch != start.launch || point.block != start.block,
                      point.launch->blocks.at(point.block).highlights.empty(), point.block != 0);
  });
  json list = json::array();
  size_t bytes = 0;
  for (const Viewpoint& point : blocks) {
    const Rows rows = arrange_rows(run.trace, point.launch->blocks.at(point.block));
    std::string packed =
        to_gzip_base64(text_of(json_of(BlockScene{run, *point.launch, point.block, rows})));
    bytes += packed.size() + std::ranges::count(packed, '\n');  // JSON escapes these
    if (bytes > kMostBytesOfBlocks && !list.empty()) break;
    list.push_back(
        {{"launch", point.launch->number}, {"index", point.block}, {"packed", std::move(packed)}});
  }
  return list;
}

json json_of(const sim::TracedLaunch& launch) {
  return {{"number", launch.number},         {"kernel", launch.kernel},
          {"sites", json_of(launch.sites)},  {"grid", json_of(launch.grid)},
          {"block", json_of(launch.block)},  {"gridSize", launch.grid_size()},
          {"blockSize", launch.block_size()}};
}

json json_of(const sim::TracedBuffer& buffer) {
  return {{"name", buffer.name}, {"bytes", buffer.bytes}, {"strides", buffer.strides}};
}

// Each kernel is described by its longest launch.
json kernels_of(const CountedCode& code) {
  std::vector<std::pair<const sim::LaunchCost*, double>> kernels;
  for (const sim::LaunchCost& launch : code.launches) {
    auto known = std::ranges::find(kernels, launch.kernel,
                                   [](const auto& any) { return any.first->kernel; });
    if (known == kernels.end()) known = kernels.insert(known, {&launch, 0});
    if (launch.modelled_seconds > known->first->modelled_seconds) known->first = &launch;
    known->second += launch.modelled_seconds;
  }
  json list = json::array();
  for (const auto& [launch, seconds] : kernels) {
    const sim::Occupancy& occupancy = launch->occupancy;
    list.push_back({{"name", launch->kernel},
                    {"seconds", seconds},
                    {"limit", launch->bottleneck.what},
                    {"site", json_of(launch->bottleneck.line)},
                    {"registers", occupancy.registers},
                    {"blocks", occupancy.blocks},
                    {"occupancy", occupancy.share},
                    {"occupancyLimit", occupancy.limit}});
  }
  return list;
}

json json_of(const CountedCode& code) {
  struct LineTotal {
    sim::Counters counters = sim::Tally().counters();
    double seconds = 0;
  };
  std::map<SourceLine, LineTotal> by_line;
  const auto total_of = [&](const SourceLine& line) -> LineTotal& {
    return by_line[code.sources.contains(line.file) && line.line > 0 ? line : SourceLine{}];
  };
  for (const sim::LaunchCost& launch : code.launches) {
    for (const auto& [line, counters] : launch.lines) {
      for (const auto& [name, count] : counters) total_of(line).counters[name] += count;
    }
    for (const auto& [line, share] : launch.time_shares)
      total_of(line).seconds += share * launch.modelled_seconds;
  }
  json lines = json::array();
  for (const auto& [line, total] : by_line) {
    lines.push_back({{"site", json_of(line)},
                     {"counters", total.counters},
                     {"seconds", total.seconds},
                     {"ptx", code.ptx.contains(line) ? code.ptx.at(line) : ""}});
  }
  return {{"name", code.name},
          {"sources", code.sources},
          {"launches", code.launches.size()},
          {"seconds", code.modelled_seconds},
          {"kernels", kernels_of(code)},
          {"lines", std::move(lines)}};
}

json json_of(const TracedRun& run, const Viewpoint& start) {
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
               {"buffers", json::array()},
               {"blocks", packed_blocks(run, start)},
               {"start", json_of(start)}};
  for (uint32_t index = 0; index < run.findings.size(); ++index)
    data["findings"].push_back(json_of_finding(run, index));
  for (const sim::TracedLaunch& launch : run.trace.launches)
    data["launches"].push_back(json_of(launch));
  for (const sim::TracedBuffer& buffer : run.trace.buffers)
    data["buffers"].push_back(json_of(buffer));
  for (const auto& [name, none] : sim::Tally().counters())
    data["nsightNames"][name] = sim::nsight_name(name);
  for (const CountedCode& code : run.counted) data["counted"].push_back(json_of(code));
  return data;
}

// Escapes each '<', so that no string in the JSON can close the <script> that holds it. Replacing
// in place would take quadratic time.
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
  const std::string data = text_of(json_of(run, start));
  return fill_template(embedded::page_html,
                       {{"title", escape_markup(title.empty() ? run.subject : title)},
                        {"figure_css", std::string(embedded::figure_css)},
                        {"page_css", std::string(embedded::page_css)},
                        {"counters_js", std::string(embedded::counters_js)},
                        {"fault_view_js", std::string(embedded::fault_view_js)},
                        {"memory_view_js", std::string(embedded::memory_view_js)},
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
  if (point.view == View::kLaunches) {
    figure = draw_launches(run, false);
  } else {
    const Rows rows = arrange_rows(run.trace, point.launch->blocks.at(point.block));
    const BlockScene scene{run, *point.launch, point.block, rows};
    figure = draw_threads(
        scene, point.view == View::kWarp ? scene.warp_of(point.thread) : scene.whole(), false);
  }
  if (!title.empty()) figure.title = title;
  return to_svg(figure, true);
}

}  // namespace warplab::explain
