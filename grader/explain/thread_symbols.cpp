#include "explain/thread_symbols.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "explain/labels.hpp"

namespace warplab::explain {
namespace {

using sim::TracedOperation;
using sim::TracedStep;

constexpr double kRoomForAShape = 8;

// A thread that has several roles in one row is drawn in the role that is listed last here.
enum Role : uint8_t { kComputes, kReads, kExchanges, kWrites, kFaults, kRoleCount };

// How a role is drawn: as a shape for each thread, or as a run of dashes where threads are crowded.
struct RoleStyle {
  std::string_view css_class;
  std::string (*shape)(Point, double);
  double extra_radius;
  Symbol alone;
  Symbol in_run;
};

constexpr std::array<RoleStyle, kRoleCount> kRoleStyles = {{
    {"compute", ring, -0.5, Symbol::kCompute, Symbol::kCompute},
    {"read", ring, 0.5, Symbol::kRead, Symbol::kReadRun},
    {"swap", diamond, 2.5, Symbol::kCollective, Symbol::kCollective},
    {"write", square, 0, Symbol::kWrite, Symbol::kWrite},
    {"fault", cross, 0, Symbol::kFault, Symbol::kFault},
}};

Role role_of(TracedOperation::Action action) {
  constexpr std::array kRoles = {kReads, kWrites, kWrites, kExchanges, kExchanges, kFaults};
  return kRoles.at(action);
}

// Which threads have which role in a row.
struct RowRoles {
  std::array<Threads, kRoleCount> threads;
  Threads read_global;
  Threads write_global;
  std::map<uint32_t, std::string> values;  // by thread; empty if it repeats a role
};

RowRoles roles_in(const sim::Trace& trace, const Row& row, const ThreadGrid& grid) {
  RowRoles roles;
  roles.threads[row.kind >= TracedStep::kStopped ? kFaults : kComputes] = row.threads;
  for (const TracedOperation* operation : row.operations) {
    const Role role = role_of(operation->action);
    const bool global =
        (role == kReads || role == kWrites) && !trace.buffers[operation->buffer].shared;
    for (const sim::ThreadEffect& effect : operation->effects) {
      if (grid.shows_values() && grid.span.holds(effect.thread)) {
        roles.values[effect.thread] =
            roles.threads[role][effect.thread] ? "" : value_of(trace, *operation, effect);
      }
      roles.threads[role].set(effect.thread);
      if (global) (role == kReads ? roles.read_global : roles.write_global).set(effect.thread);
    }
  }
  Threads taken;
  for (auto role = roles.threads.rbegin(); role != roles.threads.rend(); ++role) {
    *role &= ~taken;
    taken |= *role;
  }
  return roles;
}

std::string lines_over(const Threads& threads, const ThreadGrid& grid, double y) {
  std::string outline;
  for (const ThreadSpan run : grid.runs_of(threads)) outline += grid.line_over(run, y);
  return outline;
}

// Draws a dash for each thread, which takes far less markup than a shape for each.
std::string dashes(const std::string& css_class, const Threads& threads, const ThreadGrid& grid,
                   double y, double dash) {
  const std::string outline = lines_over(threads, grid, y);
  if (outline.empty() || dash >= grid.pitch) return path(css_class, outline);
  const double side = grid.pitch < kRoomForAShape ? 0 : (grid.pitch - dash) / 2;
  return element("path", {{"class", css_class},
                          {"stroke-dasharray",
                           fmt::format("0 {:g} {:g} {:g}", side, dash, grid.pitch - dash - side)},
                          {"d", outline}});
}

std::vector<uint32_t> members_of(const Threads& threads, ThreadSpan span) {
  std::vector<uint32_t> members;
  for (uint32_t thread = span.first; thread < span.end(); ++thread) {
    if (threads[thread]) members.push_back(thread);
  }
  return members;
}

bool is_crowded(const Threads& threads, const ThreadGrid& grid) {
  const std::vector<uint32_t> members = members_of(threads, grid.span);
  return std::adjacent_find(members.begin(), members.end(), [&](uint32_t a, uint32_t b) {
           return grid.x_of(b) - grid.x_of(a) < kRoomForAShape;
         }) != members.end();
}

std::string draw_values(const RowRoles& roles, Role role, const ThreadGrid& grid, double y) {
  const size_t longest = grid.pitch < 24 ? 2 : 3;  // that fits in a shape
  std::string markup;
  for (const auto& [thread, value] : roles.values) {
    if (roles.threads[role][thread] && !value.empty() && value.size() <= longest)
      markup += text(value.size() > 2 ? "long" : "", {grid.x_of(thread), y - 0.5}, value);
  }
  const std::string css_class = fmt::format("values{}{}", role == kWrites ? " on-solid" : "",
                                            grid.pitch < 24 ? " tight" : "");
  return markup.empty() ? "" : element("g", {{"class", css_class}}, markup);
}

std::string draw_absent(const Row& row, const ThreadGrid& grid, double y, Symbols& symbols) {
  const std::string outline = row.is_broken ? lines_over(row.absent, grid, y) : "";
  if (!outline.empty()) symbols.insert(Symbol::kBrokenWait);
  return path("absent", outline);
}

std::string draw_barrier(const Row& row, const ThreadGrid& grid, double y, Symbols& symbols) {
  const bool of_block = row.kind == TracedStep::kBlockBarrier;
  symbols.insert(of_block ? Symbol::kBlockBarrier : Symbol::kWarpBarrier);
  if (of_block && members_of(row.threads, grid.span).size() == grid.span.count)
    return path("barrier", line({grid.left - 6, y}, {grid.right() + 6, y}));
  const std::string css_class = of_block ? "barrier" : "warp-barrier";
  return path(row.is_broken ? css_class + " broken" : css_class, lines_over(row.threads, grid, y)) +
         draw_absent(row, grid, y, symbols);
}

}  // namespace

std::string draw_busy_warps(const Row& row, const ThreadGrid& grid, double y) {
  const double reach = std::max(grid.radius() + 2, 7.0);
  std::string outline;
  for (const ThreadSpan warp : grid.warps()) {
    if (members_of(row.threads, warp).empty()) continue;
    outline += grid.line_over(warp, y - reach) +
               fmt::format("v{:g}h-{:g}z", 2 * reach, grid.pitch * warp.count);
  }
  return path("busy", outline);
}

std::string draw_symbols(const sim::Trace& trace, const Row& row, const ThreadGrid& grid, double y,
                         Symbols& symbols) {
  if (row.is_barrier()) return draw_barrier(row, grid, y, symbols);
  const RowRoles roles = roles_in(trace, row, grid);
  const bool crowded = is_crowded(row.threads, grid);
  const double thin = std::clamp(grid.pitch - 1, 1.0, 2.0);
  const double beyond = std::max(grid.radius(), crowded ? 5.0 : 3.0) + 5;

  const std::string idle = dashes("idle", ~row.threads, grid, y, grid.pitch < 4 ? 1 : 2);
  const std::string global = dashes("far run", roles.read_global, grid, y - beyond, thin) +
                             dashes("far run", roles.write_global, grid, y + beyond, thin);
  if (!idle.empty()) symbols.insert(Symbol::kIdle);
  if (!global.empty()) symbols.insert(Symbol::kGlobal);

  std::string markup = idle + global + draw_absent(row, grid, y, symbols);
  for (uint8_t role = 0; role < kRoleCount; ++role) {
    const RoleStyle& style = kRoleStyles[role];
    const std::vector<uint32_t> members = members_of(roles.threads[role], grid.span);
    if (members.empty()) continue;
    symbols.insert(crowded ? style.in_run : style.alone);
    if (crowded) {
      markup += dashes(std::string(style.css_class) + " run", roles.threads[role], grid, y,
                       std::max(grid.pitch - 1, 1.0));
      continue;
    }
    const double radius = role == kComputes ? std::min(grid.radius(), 5.0) : grid.radius();
    std::string outline;
    for (const uint32_t thread : members)
      outline += style.shape({grid.x_of(thread), y}, radius + style.extra_radius);
    markup += path(style.css_class, outline) + draw_values(roles, static_cast<Role>(role), grid, y);
  }
  return markup;
}

std::vector<LegendEntry> legend_of(const Symbols& symbols) {
  const std::string across = line({-11, 0}, {11, 0});
  const std::string slope = curve({9, -7}, {-9, 7});
  const std::map<Symbol, LegendEntry> entries = {
      {Symbol::kWrite, {path("write", square({}, 4.5)), "writes"}},
      {Symbol::kRead, {path("read", ring({}, 5)), "reads"}},
      {Symbol::kReadRun, {path("read run", across), "many read"}},
      {Symbol::kCollective, {path("swap", diamond({}, 6)), "shuffles or votes"}},
      {Symbol::kCompute, {path("compute", ring({}, 3)), "computes"}},
      {Symbol::kFault, {path("fault", cross({}, 5)), "goes wrong"}},
      {Symbol::kIdle,
       {path("idle", line({-7, 0}, {-5, 0}) + line({-1, 0}, {1, 0}) + line({5, 0}, {7, 0})),
        "idle lanes"}},
      {Symbol::kBusy, {path("busy", square({-5, 0}, 4) + square({5, 0}, 4)), "busy warp"}},
      {Symbol::kSharedFlow, {path("flow", slope), "value through shared memory"}},
      {Symbol::kShuffleFlow,
       {path("flow shuffle", slope) + path("swap", diamond({-9, 6}, 3)), "value by shuffle"}},
      {Symbol::kWastedFlow, {path("flow shuffle wasted", slope), "shuffled, never stored"}},
      {Symbol::kGlobal,
       {path("far", line({-5, -4}, {-5, 4}) + line({0, -4}, {0, 4}) + line({5, -4}, {5, 4})),
        "from or to global memory"}},
      {Symbol::kBlockBarrier, {path("barrier", across), "block barrier"}},
      {Symbol::kWarpBarrier, {path("warp-barrier", across), "warp barrier"}},
      {Symbol::kBrokenWait, {path("absent", across), "awaited, but never come"}},
      {Symbol::kRace, {path("race", zigzag({-11, 0}, {11, 0})), "race"}}};
  std::vector<LegendEntry> legend;
  for (const Symbol symbol : symbols) legend.push_back(entries.at(symbol));
  return legend;
}

}  // namespace warplab::explain
