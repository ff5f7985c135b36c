#include "explain/launch_figure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "explain/labels.hpp"
#include "explain/views.hpp"

namespace warplab::explain {
namespace {

constexpr double kWidth = 1000;
constexpr double kLeft = 220;
constexpr double kPlotWidth = 760;
constexpr double kBarHeight = 26;
constexpr double kBlockHeight = 32;
constexpr double kRibbonHeight = 46;
constexpr double kLaunchHeight = 2 * (kBarHeight + kRibbonHeight) + kBlockHeight;
constexpr double kBetweenLaunches = 46;
constexpr size_t kMostBars = 4;
constexpr uint64_t kMostTicks = 32;
constexpr size_t kMostFaults = 4;

// The range of one buffer that a launch reads, or writes.
struct Bar {
  sim::Footprint footprint;
  double left = 0;
  double width = 0;
  double top = 0;

  uint64_t elements() const { return (footprint.end - footprint.begin) / footprint.element_bytes; }
  double x_of(uint64_t offset) const {
    return left + width * static_cast<double>(offset - footprint.begin) /
                      static_cast<double>(footprint.end - footprint.begin);
  }
};

std::vector<Bar> gather_bars(const sim::Trace& trace, const sim::TracedLaunch& launch,
                             bool writes) {
  std::map<std::pair<std::string, uint32_t>, sim::Footprint> by_name;
  for (const sim::Footprint& footprint : launch.footprints) {
    if (footprint.writes != writes) continue;
    const sim::TracedBuffer& buffer = trace.buffers[footprint.buffer];
    sim::Footprint& all =
        by_name.try_emplace({buffer.name, footprint.buffer}, footprint).first->second;
    all.begin = std::min(all.begin, footprint.begin);
    all.end = std::max(all.end, footprint.end);
    all.atomic |= footprint.atomic;
    all.element_bytes = buffer.element_bytes != 0
                            ? buffer.element_bytes
                            : std::min(all.element_bytes, footprint.element_bytes);
  }
  std::vector<Bar> bars;
  bars.reserve(by_name.size());
  for (const auto& [name, footprint] : by_name) bars.push_back({footprint});
  return bars;
}

void place_bars(std::vector<Bar>& bars, double top) {
  const auto share_of = [](const Bar& bar) { return bar.elements() > kMostTicks ? 2.0 : 1.0; };
  double shares = 0;
  for (const Bar& bar : bars) shares += share_of(bar);
  double left = kLeft;
  for (Bar& bar : bars) {
    const double slot = kPlotWidth * share_of(bar) / shares;
    bar.width = std::min(slot - 16, std::max(150.0, 48 * static_cast<double>(bar.elements())));
    bar.left = left + (slot - bar.width) / 2;
    bar.top = top;
    left += slot;
  }
}

std::string name_of(const sim::Trace& trace, const Bar& bar) {
  const uint64_t first = bar.footprint.begin / bar.footprint.element_bytes;
  const std::string& name = trace.buffers[bar.footprint.buffer].name;
  return (bar.elements() <= 1 ? fmt::format("{}[{}]", name, first)
                              : fmt::format("{}[{}…{}]", name, first, first + bar.elements() - 1)) +
         (bar.footprint.atomic ? ", atomic" : "");
}

std::string ribbon(const std::string& css_class, Point from, double from_width, Point to,
                   double to_width) {
  std::string back = curve({to.x + to_width, to.y}, {from.x + from_width, from.y});
  back[0] = 'L';
  return path(css_class, curve(from, to) + back + "z");
}

class LaunchPainter {
 public:
  LaunchPainter(const TracedRun& run, bool on_page)
      : run_(run), trace_(run.trace), on_page_(on_page) {}

  Figure paint() {
    figure_.title =
        fmt::format("{} launch{}", trace_.launch_count, trace_.launch_count == 1 ? "" : "es");
    figure_.subtitle =
        "The blocks of a launch run in any order. Each reads the buffers above it, and writes "
        "those below.";
    for (const sim::TracedLaunch& launch : trace_.launches) draw_launch(launch);
    figure_.body = background_ + figure_.body;
    if (trace_.launches.size() < trace_.launch_count) {
      figure_.body += text("soft", {kLeft, figure_.height + 20},
                           fmt::format("⋮ {} of the launches are left out.",
                                       trace_.launch_count - trace_.launches.size()));
      figure_.height += 30;
    }
    figure_.height += 8;
    add_legend();
    for (const ShownFault fault : shown_faults(run_)) draw_fault(fault);
    return std::move(figure_);
  }

 private:
  // Where a launch's row of blocks lies. In a large grid, one box stands for a group of blocks.
  struct Blocks {
    double left;
    double pitch;
    double top;
    uint64_t per_group;

    double width() const { return pitch - (pitch > 60 ? 12 : 4); }
    double left_of(uint64_t group) const {
      return left + pitch * static_cast<double>(group) + (pitch - width()) / 2;
    }
  };

  void draw_boundary(const sim::TracedLaunch& launch) {
    const double y = figure_.height + kBetweenLaunches / 2;
    figure_.body +=
        path(launch.follows_previous ? "barrier" : "no-barrier", line({20, y}, {kWidth - 20, y})) +
        text("soft small", {20, y - 11},
             launch.follows_previous ? "all blocks above end before any below begins"
                                     : "another stream: these two may overlap");
    figure_.height += kBetweenLaunches;
  }

  void draw_launch(const sim::TracedLaunch& launch) {
    if (!blocks_.empty()) draw_boundary(launch);
    if (!blocks_.contains(launch.number - 1)) written_.clear();
    const double top = figure_.height;
    if (on_page_) background_ += box("step", {8, top + kLaunchHeight / 2 - 44}, kLeft - 14, 80, 8);
    const uint64_t groups = (launch.grid_size() - 1) / launch.blocks_per_group + 1;
    const double pitch = std::min(130.0, kPlotWidth / static_cast<double>(groups));
    const Blocks& blocks =
        blocks_[launch.number] = {kLeft + (kPlotWidth - pitch * static_cast<double>(groups)) / 2,
                                  pitch, top + kBarHeight + kRibbonHeight, launch.blocks_per_group};

    const std::string shape = fmt::format("{} of {}", counted(launch.grid_size(), "block"),
                                          counted(launch.block_size(), "thread"));
    const double middle = blocks.top + kBlockHeight / 2;
    figure_.body += text("title", {20, middle - 22}, fmt::format("Launch {}", launch.number)) +
                    text("", {20, middle}, shortened(launch.kernel, 26)) +
                    text("soft small", {20, middle + 18}, shape);
    figure_.description += fmt::format("Launch {}: {}.", launch.number, shape);
    draw_side(launch, blocks, false, top);
    draw_side(launch, blocks, true, top + kLaunchHeight - kBarHeight);
    for (uint64_t group = 0; group < groups; ++group) draw_group(launch, blocks, group);
    figure_.description += " ";
    figure_.height += kLaunchHeight;
  }

  void draw_group(const sim::TracedLaunch& launch, const Blocks& blocks, uint64_t group) {
    const uint64_t first = group * blocks.per_group;
    const uint64_t last = std::min(first + blocks.per_group, launch.grid_size()) - 1;
    const Point middle{blocks.left_of(group) + blocks.width() / 2, blocks.top + kBlockHeight / 2};
    std::string markup =
        box("block", {blocks.left_of(group), blocks.top}, blocks.width(), kBlockHeight, 6);
    if (first == last) {
      markup += text("on-solid middle", middle,
                     fmt::format("{}{}", blocks.width() > 70 ? "block " : "", first));
    } else {
      markup += text("on-solid middle small", {middle.x, middle.y - 7}, fmt::format("{}–", first)) +
                text("on-solid middle small", {middle.x, middle.y + 6}, std::to_string(last));
    }
    const auto traced = launch.blocks.lower_bound(first);
    if (on_page_ && traced != launch.blocks.end() && traced->first <= last) {
      markup = element("g",
                       {{"data-launch", std::to_string(launch.number)},
                        {"data-block", std::to_string(traced->first)}},
                       markup);
    }
    figure_.body += markup;
  }

  void draw_side(const sim::TracedLaunch& launch, const Blocks& blocks, bool writes, double top) {
    std::vector<Bar> bars = gather_bars(trace_, launch, writes);
    if (bars.size() > kMostBars) {
      figure_.body += text("soft small end", {kLeft, top + kBarHeight / 2},
                           fmt::format("{} more left out", bars.size() - kMostBars));
      bars.resize(kMostBars);
    }
    place_bars(bars, top);
    for (const Bar& bar : bars) {
      for (const sim::Footprint& footprint : launch.footprints) {
        if (footprint.writes == writes && footprint.buffer == bar.footprint.buffer)
          draw_footprint(footprint, bar, blocks);
      }
      if (!writes) draw_handover(bar);
      draw_bar(bar);
      figure_.description +=
          fmt::format(" {} {}.", writes ? "Writes" : "Reads", name_of(trace_, bar));
    }
    if (writes) written_ = std::move(bars);
  }

  void draw_footprint(const sim::Footprint& footprint, const Bar& bar, const Blocks& blocks) {
    const bool sparse = footprint.bytes < footprint.end - footprint.begin;
    any_sparse_ |= sparse;
    const double left = bar.x_of(footprint.begin);
    figure_.body += ribbon(
        fmt::format("ribbon{}{}", footprint.writes ? " out" : "", sparse ? " sparse" : ""),
        {left, bar.top + (footprint.writes ? 0 : kBarHeight)}, bar.x_of(footprint.end) - left,
        {blocks.left_of(footprint.group) + 6, blocks.top + (footprint.writes ? kBlockHeight : 0)},
        blocks.width() - 12);
  }

  // Draws a ribbon for the data that the launch above wrote and this one reads.
  void draw_handover(const Bar& read) {
    for (const Bar& written : written_) {
      const uint64_t begin = std::max(read.footprint.begin, written.footprint.begin);
      const uint64_t end = std::min(read.footprint.end, written.footprint.end);
      if (written.footprint.buffer != read.footprint.buffer || begin >= end) continue;
      background_ += ribbon("ribbon out", {written.x_of(begin), written.top + kBarHeight},
                            written.x_of(end) - written.x_of(begin), {read.x_of(begin), read.top},
                            read.x_of(end) - read.x_of(begin));
    }
  }

  void draw_bar(const Bar& bar) {
    std::string ticks;
    for (uint64_t i = 1; bar.elements() <= kMostTicks && i < bar.elements(); ++i) {
      const double x = bar.x_of(bar.footprint.begin + i * bar.footprint.element_bytes);
      ticks += line({x, bar.top}, {x, bar.top + 5}) +
               line({x, bar.top + kBarHeight - 5}, {x, bar.top + kBarHeight});
    }
    figure_.body += box("buffer", {bar.left, bar.top}, bar.width, kBarHeight, 2) +
                    path("tick", ticks) +
                    text("middle", {bar.left + bar.width / 2, bar.top + kBarHeight / 2},
                         shortened(name_of(trace_, bar), static_cast<size_t>(bar.width / 7)));
  }

  void draw_fault(const ShownFault& fault) {
    std::vector<Point> ends;
    std::string outline;
    for (const sim::TracedFault::Side& side : trace_.faults[fault.fault].sides) {
      const auto found = blocks_.find(side.launch);
      if (found == blocks_.end()) continue;
      const Blocks& blocks = found->second;
      ends.push_back({blocks.left_of(side.block / blocks.per_group) + blocks.width() / 2,
                      blocks.top + kBlockHeight});
      outline += ring(ends.back(), 6);
    }
    if (ends.empty() || figure_.fault_notes.size() == kMostFaults) return;
    const auto [a, b] = std::pair(ends.front(), ends.back());
    const Point middle{(a.x + b.x) / 2, a.y == b.y ? a.y + 24 : (a.y + b.y) / 2};
    const bool is_race = run_.findings[fault.finding].is_race();
    if (is_race) outline += zigzag(a, middle) + zigzag(middle, b);
    const std::string caption = caption_of(run_, fault);
    figure_.body += element("g", {{"data-finding", std::to_string(fault.finding)}},
                            path("halo", outline) + path("race", outline) +
                                box("badge", {middle.x - 40, middle.y - 8}, 80, 20, 10) +
                                text("on-solid middle", {middle.x, middle.y + 2},
                                     caption.substr(0, caption.find(':'))));
    if (is_race && !std::exchange(has_race_, true))
      figure_.legend.push_back({path("race", zigzag({-11, 0}, {11, 0})), "race"});
    figure_.fault_notes.push_back(caption);
    figure_.description += " " + as_sentence(caption);
  }

  void add_legend() {
    figure_.legend = {
        {box("block", {-11, -7}, 22, 14, 4), "a block, or several"},
        {box("buffer", {-11, -6}, 22, 12, 2), "global memory"},
        {ribbon("ribbon", {-11, -7}, 22, {-5, 7}, 10), "the stretch that a block touches"}};
    if (any_sparse_)
      figure_.legend.push_back(
          {ribbon("ribbon sparse", {-11, -7}, 22, {-5, 7}, 10), "only parts of it"});
  }

  const TracedRun& run_;
  const sim::Trace& trace_;
  bool has_race_ = false;
  bool on_page_;
  Figure figure_{.width = kWidth, .height = 10};
  std::string background_;             // goes behind the body
  std::map<uint64_t, Blocks> blocks_;  // by launch
  std::vector<Bar> written_;           // by the previous launch
  bool any_sparse_ = false;
};

}  // namespace

Figure draw_launches(const TracedRun& run, bool on_page) {
  return LaunchPainter(run, on_page).paint();
}

}  // namespace warplab::explain
