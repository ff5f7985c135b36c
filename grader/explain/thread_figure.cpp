#include "explain/thread_figure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "explain/labels.hpp"
#include "explain/thread_symbols.hpp"
#include "explain/views.hpp"
#include "simulator/checkers/names.hpp"

namespace warplab::explain {
namespace {

using sim::TracedStep;

constexpr double kLabelWidth = 150;
constexpr double kLineNumberWidth = 36;
constexpr double kTallyWidth = 112;
constexpr double kLeastWidth = 720;
constexpr size_t kLongestLabel = 18;
constexpr size_t kMostFaultsDrawn = 4;

class ThreadPainter {
 public:
  ThreadPainter(const BlockScene& scene, ThreadSpan span, bool on_page)
      : scene_(scene),
        trace_(scene.run.trace),
        rows_(scene.rows.list),
        on_page_(on_page),
        grid_(lay_out(scene.rows, span, kLabelWidth + (on_page ? kLineNumberWidth : 0), on_page)),
        figure_{.width = std::max(kLeastWidth, grid_.right() + kTallyWidth),
                .height = grid_.bottom} {}

  Figure paint() {
    draw_warps();
    if (on_page_) draw_targets();
    for (uint32_t row = 0; row < rows_.size(); ++row) {
      if (!rows_[row].is_barrier())
        figure_.body += draw_busy_warps(rows_[row], grid_, grid_.ys[row]);
    }
    if (!is_one_warp() && !rows_.empty()) symbols_.insert(Symbol::kBusy);
    for (uint32_t row = 0; row < rows_.size(); ++row) draw_flows(row);
    for (uint32_t row = 0; row < rows_.size(); ++row) {
      figure_.body += draw_symbols(trace_, rows_[row], grid_, grid_.ys[row], symbols_);
      draw_labels(rows_[row], grid_.ys[row]);
    }
    draw_ending();
    for (const ShownFault fault : shown_faults(scene_.run)) draw_fault(fault);
    figure_.legend = legend_of(symbols_);
    describe();
    return std::move(figure_);
  }

 private:
  bool is_one_warp() const { return grid_.span.count <= grid_.warp_size; }

  void draw_warps() {
    std::string headings;
    for (const ThreadSpan warp : grid_.warps()) {
      const double left = grid_.x_of(warp.first) - grid_.pitch / 2;
      const double width = grid_.pitch * warp.count;
      const double middle = left + width / 2;
      const bool roomy = width >= 60;
      figure_.body += box("band", {left - 2, 0}, width + 4, grid_.bottom, 5);
      headings += text("bold middle", {middle, 11},
                       fmt::format("{}{}", roomy ? "warp " : "", warp.first / grid_.warp_size));
      if (!grid_.shows_values() && roomy) {
        headings += text("soft small middle", {middle, 26},
                         fmt::format("{}–{}", warp.first, warp.end() - 1));
      }
      if (!grid_.shows_values()) continue;
      const uint32_t label_step = warp.end() > 100 ? 2 : 1;  // three digits need two columns
      for (uint32_t lane = 0; lane < warp.count; lane += label_step) {
        headings += text("soft small middle", {grid_.x_of(warp.first + lane), 26},
                         std::to_string(warp.first + lane));
      }
    }
    const bool names_threads = grid_.pitch * grid_.warp_size >= 60;
    headings += text("soft small end", {grid_.left - 12, names_threads ? 26.0 : 11.0},
                     names_threads ? "threads →" : "warps →");
    headings += text("soft small", {grid_.right() + 14, 26}, "at work");
    if (on_page_) headings += text("soft small end", {40, 26}, "line");
    figure_.body += element("g", {{"class", "headings"}}, headings);
  }

  // Draws the boxes that the page highlights and that take clicks, and tells page.js the layout.
  void draw_targets() {
    std::string targets;
    for (uint32_t row = 0; row < rows_.size(); ++row) {
      const double height = rows_[row].is_barrier() ? 12 : 30;
      targets += box("step", {6, grid_.ys[row] - height / 2}, figure_.width - 12, height, 5);
    }
    figure_.body += element("g",
                            {{"class", "steps"},
                             {"data-left", grid_.left},
                             {"data-pitch", grid_.pitch},
                             {"data-gap", grid_.gap},
                             {"data-first", std::to_string(grid_.span.first)},
                             {"data-count", std::to_string(grid_.span.count)}},
                            targets);
  }

  void draw_flows(uint32_t index) {
    const Row& row = rows_[index];
    const bool shuffles = row.kind == TracedStep::kCollective;
    std::string useful;
    std::string wasted;
    size_t count = 0;
    for (const Flow& flow : row.flows) {
      if (!grid_.span.holds(flow.to_thread)) continue;
      Point from = grid_.at(flow.from_row, flow.from_thread);
      Point to = grid_.at(index, flow.to_thread);
      if (!rows_[flow.from_row].is_barrier())
        from.y += flow.from_row < index ? grid_.radius() + 1 : -grid_.radius() - 1;
      to.y -= grid_.radius() + 1;
      (flow.is_wasted ? wasted : useful) += curve(from, to);
      count += flow.is_wasted ? 0 : 1;
    }
    const std::string css_class = shuffles ? "flow shuffle" : "flow";
    const bool narrow = grid_.pitch < 6;
    const bool dense = count > 100 || (narrow && count > 32);
    // At a few pixels a lane, the wasted flows would hide the others.
    if (narrow) wasted.clear();
    figure_.body +=
        path(css_class + " wasted", wasted) + path(css_class + (dense ? " dense" : ""), useful);
    if (!useful.empty()) symbols_.insert(shuffles ? Symbol::kShuffleFlow : Symbol::kSharedFlow);
    if (!wasted.empty()) symbols_.insert(Symbol::kWastedFlow);
  }

  // Counts those of the threads that are in the picture, and the warps that they are in.
  std::pair<size_t, size_t> count_in(const Threads& threads) const {
    std::pair<size_t, size_t> counts;
    for (const ThreadSpan warp : grid_.warps()) {
      size_t lanes = 0;
      for (uint32_t thread = warp.first; thread < warp.end(); ++thread)
        lanes += threads[thread] ? 1 : 0;
      counts.first += lanes;
      counts.second += lanes != 0 ? 1 : 0;
    }
    return counts;
  }

  // The number is in brackets if the line is in another file than most rows, such as a lab's
  // harness.
  std::string line_number_of(const Row& row) const {
    const SourceLine& place = trace_.places[row.place];
    const auto alike = std::count_if(rows_.begin(), rows_.end(), [&](const Row& other) {
      return trace_.places[other.place].file == place.file;
    });
    return 2 * static_cast<size_t>(alike) >= rows_.size() ? std::to_string(place.line)
                                                          : fmt::format("({})", place.line);
  }

  void draw_labels(const Row& row, double y) {
    std::string& body = figure_.body;
    const double right = grid_.right() + 14;
    if (row.follows_gap) body += text("soft", {grid_.left + 4, y - 32}, "⋮ steps left out");
    if (on_page_) body += text("soft small end", {40, y}, line_number_of(row));
    std::vector<std::string> actions = actions_of(trace_, row);
    const auto [threads, warps] = count_in(row.threads);
    if (row.is_barrier()) {
      const bool of_block = row.kind == TracedStep::kBlockBarrier;
      body +=
          text(of_block ? "soft small end" : "sync small end", {grid_.left - 12, y}, actions[0]);
      const size_t absent = count_in(row.absent).first;
      if (absent != 0 && (of_block || row.is_broken))
        body += text("alarm small", {right, y}, fmt::format("{} of {}", threads, threads + absent));
      return;
    }
    if (actions.size() > 2) actions = {actions.front() + ", …", actions.back()};
    for (size_t i = 0; i < actions.size(); ++i) {
      const double offset = actions.size() == 1 ? 0 : i == 0 ? -7 : 7;
      body += text("end", {grid_.left - 12, y + offset}, shortened(actions[i], kLongestLabel));
    }
    const std::string tally = is_one_warp() ? counted(threads, "lane") : counted(warps, "warp");
    std::string detail = is_one_warp() ? "" : counted(threads, "thread");
    if (row.rounds > 1) detail = fmt::format("{} rounds", row.rounds);
    body += text(threads == 0 ? "soft" : "bold", {right, detail.empty() ? y : y - 7}, tally);
    if (!detail.empty()) body += text("soft small", {right, y + 7}, detail);
  }

  void draw_ending() {
    if (!rows_.empty() && !scene_.rows.cut_short) return;
    figure_.body +=
        text("soft", {grid_.left, figure_.height + 16},
             scene_.rows.cut_short ? "⋮ The block goes on. Its later steps are left out."
                                   : "This block does nothing yet.");
    figure_.height += 26;
  }

  std::vector<Point> ends_of(uint32_t fault) const {
    std::vector<Point> ends;
    for (uint32_t row = 0; row < rows_.size(); ++row) {
      for (const sim::Highlight& highlight : rows_[row].highlights) {
        if (highlight.fault == fault && grid_.span.holds(highlight.thread))
          ends.push_back(grid_.at(row, highlight.thread));
      }
    }
    return ends;
  }

  void draw_fault(const ShownFault& fault) {
    const std::vector<Point> ends = ends_of(fault.fault);
    if (ends.empty() || captions_.size() == kMostFaultsDrawn) return;
    const bool is_race = scene_.run.findings[fault.finding].is_race();
    const double radius = grid_.radius() + 5;
    const auto [a, b] = std::pair(ends.front(), ends.back());
    std::string outline;
    for (const Point end : ends) outline += ring(end, radius);

    // The label goes in the room above the lower end. Two ends in one row meet there.
    const Point middle{(a.x + b.x) / 2, b.y - radius - 18};
    if (is_race && ends.size() == 2 && a.y == b.y) {
      outline += zigzag({a.x, a.y - radius}, middle) + zigzag(middle, {b.x, b.y - radius});
    } else if (is_race && ends.size() == 2) {
      outline += zigzag({a.x, a.y + radius}, {b.x, b.y - radius});
    }
    const std::string caption = caption_of(scene_.run, fault);
    const std::string label =
        captions_.empty() ? shortened(caption, 70) : caption.substr(0, caption.find(':'));
    const double width = width_of(label) * 1.1 + 18;
    const double crossing = b.x + (a.x - b.x) * 30 / std::max(b.y - a.y - 2 * radius, 30.0);
    double left = std::max(crossing, b.x) + 20;
    if (left + width > figure_.width - 8)
      left = std::max(std::min(crossing, b.x) - 20 - width, 8.0);
    figure_.body += element("g", {{"data-finding", std::to_string(fault.finding)}},
                            path("halo", outline) + path("race", outline) +
                                box("badge", {left, middle.y - 11}, width, 22, 11) +
                                text("on-solid middle", {left + width / 2, middle.y}, label));
    captions_.push_back(caption +
                        (is_race && ends.size() == 1 ? " (one side is outside this picture)" : ""));
    if (label != captions_.back()) figure_.fault_notes.push_back(captions_.back());
    if (is_race) symbols_.insert(Symbol::kRace);
  }

  void describe() {
    const sim::TracedLaunch& launch = scene_.launch;
    const std::string block =
        sim::position_name("block", launch.grid, scene_.block) + " of " + launch.kernel;
    const bool is_close_up = grid_.span.count < launch.block_size();
    figure_.title = is_close_up
                        ? fmt::format("Warp {} in {}", grid_.span.first / grid_.warp_size, block)
                        : "B" + block.substr(1);
    figure_.subtitle =
        fmt::format("{} of {}, {} lanes a warp. Each column is a thread, and time runs down.",
                    counted(launch.grid_size(), "block"), counted(launch.block_size(), "thread"),
                    grid_.warp_size);
    std::vector<size_t> threads;
    std::array<size_t, 2> barriers = {};
    for (const Row& row : rows_) {
      if (row.is_barrier())
        ++barriers[row.kind == TracedStep::kBlockBarrier ? 0 : 1];
      else
        threads.push_back(count_in(row.threads).first);
    }
    figure_.description =
        fmt::format("{} Threads at work, step by step: {}. {} and {}.", figure_.subtitle,
                    join_with(threads, ", "), counted(barriers[0], "block barrier"),
                    counted(barriers[1], "warp barrier"));
    for (const std::string& caption : captions_) figure_.description += " " + as_sentence(caption);
  }

  const BlockScene& scene_;
  const sim::Trace& trace_;
  const std::vector<Row>& rows_;
  bool on_page_;
  ThreadGrid grid_;
  Figure figure_;
  Symbols symbols_;
  std::vector<std::string> captions_;  // of the faults drawn
};

}  // namespace

ThreadSpan BlockScene::warp_of(uint32_t thread) const {
  const auto width = static_cast<uint32_t>(rows.warp_size);
  const uint32_t first = thread / width * width;
  return {first, std::min(width, launch.block_size() - first)};
}

Figure draw_threads(const BlockScene& scene, ThreadSpan span, bool on_page) {
  return ThreadPainter(scene, span, on_page).paint();
}

}  // namespace warplab::explain
