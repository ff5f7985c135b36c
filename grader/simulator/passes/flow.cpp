#include "simulator/passes/flow.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace warplab::sim {
namespace {

using Edges = std::vector<std::vector<uint32_t>>;

struct Search {
  std::vector<uint32_t> post_order;
  std::set<std::pair<uint32_t, uint32_t>> back_edges;
};

Search search_depth_first(const Edges& edges, uint32_t root) {
  enum State : uint8_t { kUnseen, kOpen, kClosed };
  std::vector<State> states(edges.size(), kUnseen);
  std::vector<std::pair<uint32_t, size_t>> stack = {{root, 0}};
  states[root] = kOpen;
  Search search;
  while (!stack.empty()) {
    const uint32_t block = stack.back().first;
    if (stack.back().second == edges[block].size()) {
      states[block] = kClosed;
      search.post_order.push_back(block);
      stack.pop_back();
      continue;
    }
    const uint32_t successor = edges[block][stack.back().second++];
    if (states[successor] == kOpen) search.back_edges.emplace(block, successor);
    if (states[successor] != kUnseen) continue;
    states[successor] = kOpen;
    stack.emplace_back(successor, 0);
  }
  return search;
}

// The iterative algorithm of Cooper, Harvey and Kennedy, on the reversed graph.
void find_post_dominators(const Edges& successors, uint32_t exit, FlowAnalysis& flow) {
  const std::vector<uint32_t> order = search_depth_first(flow.predecessors, exit).post_order;
  std::vector<size_t> rank(successors.size());
  for (size_t i = 0; i < order.size(); ++i) {
    rank[order[i]] = i;
    flow.can_return[order[i]] = true;
  }

  std::vector<uint32_t>& dominator = flow.post_dominator;
  const auto meet = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      uint32_t& lower = rank[a] < rank[b] ? a : b;
      lower = dominator[lower];
    }
    return a;
  };
  dominator[exit] = exit;
  for (bool changed = true; changed;) {
    changed = false;
    for (auto block = order.rbegin() + 1; block != order.rend(); ++block) {
      uint32_t found = kNowhere;
      for (const uint32_t successor : successors[*block]) {
        if (dominator[successor] == kNowhere) continue;
        found = found == kNowhere ? successor : meet(found, successor);
      }
      changed |= std::exchange(dominator[*block], found) != found;
    }
  }
  dominator[exit] = kNowhere;
}

void find_control_dependences(const Edges& successors, FlowAnalysis& flow) {
  for (uint32_t branch = 0; branch < successors.size(); ++branch) {
    if (successors[branch].size() < 2) continue;
    for (uint32_t block : successors[branch]) {
      for (; block != kNowhere && block != flow.post_dominator[branch];
           block = flow.post_dominator[block]) {
        flow.control_dependences[block].push_back(branch);
      }
    }
  }
}

BlockSet body_of(const FlowAnalysis& flow, uint32_t latch, uint32_t head) {
  BlockSet body(flow.predecessors.size());
  body[head] = true;
  for (std::vector<uint32_t> pending = {latch}; !pending.empty();) {
    const uint32_t block = pending.back();
    pending.pop_back();
    if (body[block]) continue;
    body[block] = true;
    pending.insert(pending.end(), flow.predecessors[block].begin(), flow.predecessors[block].end());
  }
  return body;
}

void find_loops(FlowAnalysis& flow) {
  std::map<uint32_t, std::vector<BlockSet>> parts;
  for (const auto& [latch, head] : flow.back_edges)
    parts[head].push_back(body_of(flow, latch, head));
  for (auto& [head, bodies] : parts) {
    BlockSet whole = bodies[0];
    for (const BlockSet& body : bodies) {
      for (size_t block = 0; block < body.size(); ++block)
        whole[block] = whole[block] || body[block];
    }
    const auto size = [](const BlockSet& body) {
      return std::count(body.begin(), body.end(), true);
    };
    if (bodies.size() > 1) flow.inner_loops.push_back({head, std::ranges::min(bodies, {}, size)});
    flow.loops.push_back({head, std::move(whole)});
  }
}

}  // namespace

FlowAnalysis analyse_flow(const ControlFlowGraph& graph) {
  const size_t count = graph.blocks.size();
  FlowAnalysis flow;
  flow.predecessors.resize(count);
  flow.post_dominator.assign(count, kNowhere);
  flow.can_return.resize(count);
  flow.control_dependences.resize(count);

  Edges successors;
  for (uint32_t block = 0; block < count; ++block) {
    successors.push_back(graph.blocks[block].successors());
    for (const uint32_t successor : successors.back())
      flow.predecessors[successor].push_back(block);
  }
  if (graph.exit != kNowhere) find_post_dominators(successors, graph.exit, flow);
  find_control_dependences(successors, flow);
  flow.back_edges = search_depth_first(successors, 0).back_edges;
  find_loops(flow);
  return flow;
}

}  // namespace warplab::sim
