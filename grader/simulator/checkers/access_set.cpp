#include "simulator/checkers/access_set.hpp"

namespace warplab::sim {
namespace {

constexpr size_t kFirstTableCapacity = 8;
constexpr size_t kTableEntryBytes = 64;
constexpr size_t kMostAlreadyMarked = 16;

// Keeps only each thread's latest record, and none that is ordered before the new access.
void prune(std::vector<AccessRecord>& records, const Accessor& accessor) {
  std::erase_if(records, [&](const AccessRecord& record) {
    return accessor.order_of(record) == Order::kOrdered;
  });
  const auto identity = [](const AccessRecord& record) {
    return std::pair(record.serial(), record.thread);
  };
  std::sort(records.begin(), records.end(), [&](const AccessRecord& a, const AccessRecord& b) {
    return identity(a) != identity(b) ? identity(a) < identity(b) : a.epoch > b.epoch;
  });
  records.erase(std::unique(records.begin(), records.end(),
                            [&](const AccessRecord& a, const AccessRecord& b) {
                              return identity(a) == identity(b);
                            }),
                records.end());
}

}  // namespace

AccessSet::AccessSet(size_t cells, MemoryAccount& account, size_t sparsity)
    : cells_(cells), sparsity_(sparsity), charge_(account), newest_(make_array(cells)) {}

Pages AccessSet::make_array(size_t cells) {
  charge_.add(cells * sizeof(AccessRecord) / sparsity_);
  return Pages(cells * sizeof(AccessRecord));
}

void AccessSet::keep_concurrent(size_t cell, const AccessRecord& old, const Accessor& accessor) {
  uint8_t& others = newest()[cell].others;
  if (second_.empty()) second_ = make_array(cells_);
  AccessRecord& second = second_.as<AccessRecord>()[cell];
  if (others == kNone || accessor.order_of(second) == Order::kOrdered) {
    others = std::max<uint8_t>(others, kSecond);
    second = old;
    return;
  }

  // There are now three concurrent accesses, and the two whose threads lie furthest apart stay in
  // the arrays. A barrier that orders those two also orders the third, so that one is kept only if
  // the kernel has finer synchronisation.
  const Distance to_old = accessor.distance_to(old);
  const Distance to_second = accessor.distance_to(second);
  const AccessRecord nearer = to_old > to_second ? std::exchange(second, old) : old;
  if (accessor.can_order_separately(std::max(to_old, to_second))) {
    add_to_table(cell, nearer, std::exchange(others, kTable) != kTable, accessor);
  }
}

void AccessSet::add_to_table(size_t cell, const AccessRecord& record, bool fresh,
                             const Accessor& accessor) {
  std::vector<AccessRecord>& records = table_[cell];
  if (fresh) records.clear();
  if (const size_t capacity = records.capacity(); records.size() == capacity) {
    prune(records, accessor);
    const size_t wanted = std::max({kFirstTableCapacity, 2 * records.size(), capacity});
    charge_.add((wanted - capacity) * sizeof(AccessRecord) +
                (capacity == 0 ? kTableEntryBytes : 0));
    records.reserve(wanted);
  }
  records.push_back(record);
}

void AccessSet::mark_observed(size_t cell, ObservedBy observed_by) {
  AccessRecord& first = newest()[cell];
  if (first.observed_by >= observed_by) return;  // then the older records are marked too
  first.observed_by = observed_by;
  const auto mark = [&](AccessRecord& record) {
    record.observed_by = std::max(record.observed_by, observed_by);
  };
  if (first.others >= kSecond) mark(second_.as<AccessRecord>()[cell]);
  if (first.others < kTable) return;

  // The unmarked records are the most recent, so the walk starts at the end and stops early.
  // Walking the whole list would take quadratic time on a contended counter.
  std::vector<AccessRecord>& rest = table_.at(cell);
  size_t already_marked = 0;
  for (auto record = rest.rbegin(); record != rest.rend() && already_marked < kMostAlreadyMarked;
       ++record) {
    if (record->observed_by >= observed_by) ++already_marked;
    mark(*record);
  }
}

void AccessSet::subdivide(size_t parts) {
  for (Pages* array : {&newest_, &second_}) {
    if (array->empty()) continue;
    Pages finer = make_array(cells_ * parts);
    for (size_t cell = 0; cell < cells_; ++cell) {
      const AccessRecord& record = array->as<AccessRecord>()[cell];
      if (record.epoch != 0) std::fill_n(finer.as<AccessRecord>() + cell * parts, parts, record);
    }
    charge_.remove(array->size() / sparsity_);
    *array = std::move(finer);
  }
  for (const auto& [cell, records] : std::exchange(table_, {})) {
    charge_.add((parts - 1) * (records.size() * sizeof(AccessRecord) + kTableEntryBytes));
    for (size_t part = 0; part < parts; ++part) table_[cell * parts + part] = records;
  }
  cells_ *= parts;
}

}  // namespace warplab::sim
