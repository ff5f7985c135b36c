#include "simulator/checkers/vector_clock.hpp"

#include <bit>

namespace warplab::sim {

using Tree = std::shared_ptr<const VectorClock::Node>;

// In a leaf, `prefix` is a whole key and `bit` is zero. An inner node branches on `bit`, and its
// `prefix` holds the higher bits, which all its keys share.
struct VectorClock::Node {
  uint64_t prefix;
  uint64_t bit;
  uint32_t time;
  Tree zero;
  Tree one;

  bool may_hold(uint64_t key) const { return (key & ~(2 * bit - 1)) == prefix; }
};

namespace {

Tree inner_node(uint64_t prefix, uint64_t bit, Tree zero, Tree one) {
  return std::make_shared<const VectorClock::Node>(
      VectorClock::Node{prefix & ~(2 * bit - 1), bit, 0, std::move(zero), std::move(one)});
}

// Reuses `tree` where nothing changed: later merges then stop at the shared node.
Tree with_children(const Tree& tree, Tree zero, Tree one) {
  if (zero == tree->zero && one == tree->one) return tree;
  return inner_node(tree->prefix, tree->bit, std::move(zero), std::move(one));
}

Tree merge(const Tree& a, const Tree& b) {
  if (a == b || b == nullptr) return a;
  if (a == nullptr) return b;
  if (a->bit == b->bit && a->prefix == b->prefix) {
    if (a->bit == 0) return a->time > b->time ? a : b;
    Tree zero = merge(a->zero, b->zero);
    Tree one = merge(a->one, b->one);
    if (zero == b->zero && one == b->one) return b;
    return with_children(a, std::move(zero), std::move(one));
  }

  const Tree& upper = a->bit > b->bit ? a : b;
  const Tree& lower = a->bit > b->bit ? b : a;
  if (upper->bit > lower->bit && upper->may_hold(lower->prefix)) {
    return (lower->prefix & upper->bit) != 0
               ? with_children(upper, upper->zero, merge(upper->one, lower))
               : with_children(upper, merge(upper->zero, lower), upper->one);
  }
  const uint64_t bit = std::bit_floor(a->prefix ^ b->prefix);
  return (a->prefix & bit) != 0 ? inner_node(a->prefix, bit, b, a)
                                : inner_node(a->prefix, bit, a, b);
}

}  // namespace

uint32_t VectorClock::time_of(uint64_t key) const {
  const Node* node = root_.get();
  while (node != nullptr && node->bit != 0)
    node = ((key & node->bit) != 0 ? node->one : node->zero).get();
  return node != nullptr && node->prefix == key ? node->time : 0;
}

void VectorClock::join(uint64_t key, uint32_t time) {
  if (time_of(key) < time)
    root_ = merge(root_, std::make_shared<const Node>(Node{key, 0, time, {}, {}}));
}

void VectorClock::join(const VectorClock& other) { root_ = merge(root_, other.root_); }

}  // namespace warplab::sim
