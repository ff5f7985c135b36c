// Dispatches events to a set of observers. Each observer is called only for the events whose
// function it overrides, so an event that nobody observes costs almost nothing.
#pragma once

#include <memory>
#include <type_traits>

#include "simulator/exec/observer.hpp"

namespace warplab::sim {

template <auto kEvent>
class Subscribers {
 public:
  // `&T::on_event` has the type of `&Observer::on_event` unless T overrides it.
  template <class Function>
  void add_if_overridden(Observer& observer, Function /*its_own*/) {
    if (!std::is_same_v<Function, decltype(kEvent)>) observers_.push_back(&observer);
  }

  std::span<Observer* const> all() const { return observers_; }
  bool empty() const { return observers_.empty(); }

  template <class... Arguments>
  void operator()(Arguments&&... arguments) const {
    for (Observer* observer : observers_) (observer->*kEvent)(arguments...);
  }

 private:
  std::vector<Observer*> observers_;
};

class Observers {
 public:
  // Observers are notified in the order in which they were added.
  template <class T>
  void add(T& observer) {
    on_transfer.add_if_overridden(observer, &T::on_transfer);
    on_free.add_if_overridden(observer, &T::on_free);
    on_launch.add_if_overridden(observer, &T::on_launch);
    on_unchecked_blocks.add_if_overridden(observer, &T::on_unchecked_blocks);
    on_block_start.add_if_overridden(observer, &T::on_block_start);
    on_block_end.add_if_overridden(observer, &T::on_block_end);
    on_instruction.add_if_overridden(observer, &T::on_instruction);
    on_undefine.add_if_overridden(observer, &T::on_undefine);
    on_frame.add_if_overridden(observer, &T::on_frame);
    on_branch.add_if_overridden(observer, &T::on_branch);
    on_access.add_if_overridden(observer, &T::on_access);
    on_memory_fault.add_if_overridden(observer, &T::on_memory_fault);
    on_fence.add_if_overridden(observer, &T::on_fence);
    on_signal.add_if_overridden(observer, &T::on_signal);
    on_arrival.add_if_overridden(observer, &T::on_arrival);
    on_release.add_if_overridden(observer, &T::on_release);
    on_barrier.add_if_overridden(observer, &T::on_barrier);
    on_collective.add_if_overridden(observer, &T::on_collective);
    on_deadlock.add_if_overridden(observer, &T::on_deadlock);
    on_stop.add_if_overridden(observer, &T::on_stop);
  }

  // Makes an observer, adds it, and owns it.
  template <class T, class... Arguments>
  T& emplace(Arguments&&... arguments) {
    auto made = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    T& observer = *made;
    owned_.push_back(std::move(made));
    add(observer);
    return observer;
  }

  bool checks_races = false;
  // Set this to stop the warps of the observed blocks from running in gangs.
  bool wants_warps_in_order = false;

  Subscribers<&Observer::on_transfer> on_transfer;
  Subscribers<&Observer::on_free> on_free;
  Subscribers<&Observer::on_launch> on_launch;
  Subscribers<&Observer::on_unchecked_blocks> on_unchecked_blocks;
  Subscribers<&Observer::on_block_start> on_block_start;
  Subscribers<&Observer::on_block_end> on_block_end;
  Subscribers<&Observer::on_instruction> on_instruction;
  Subscribers<&Observer::on_undefine> on_undefine;
  Subscribers<&Observer::on_frame> on_frame;
  Subscribers<&Observer::on_branch> on_branch;
  Subscribers<&Observer::on_access> on_access;
  Subscribers<&Observer::on_memory_fault> on_memory_fault;
  Subscribers<&Observer::on_fence> on_fence;
  Subscribers<&Observer::on_signal> on_signal;
  Subscribers<&Observer::on_arrival> on_arrival;
  Subscribers<&Observer::on_release> on_release;
  Subscribers<&Observer::on_barrier> on_barrier;
  Subscribers<&Observer::on_collective> on_collective;
  Subscribers<&Observer::on_deadlock> on_deadlock;
  Subscribers<&Observer::on_stop> on_stop;

 private:
  std::vector<std::unique_ptr<Observer>> owned_;
};

}  // namespace warplab::sim
