// Advice on a wrong sum or scan. A guess is tested by making the mistake on purpose: it stands if
// leaving out some of the terms gives exactly the student's output.
#pragma once

#include <warplab/problem.hpp>

namespace warplab::problem {

// The terms from `begin` up to `end`: of the whole input, or of each `period` terms.
struct LeftOut {
  long long begin = 0;
  long long end = 0;
  long long period = 0;

  bool has(long long index) const {
    const long long place = period == 0 ? index : index % period;
    return place >= begin && place < end;
  }
};

// A wrong output, made from `n` terms in groups of `group`.
class WrongFold {
 public:
  WrongFold(long long n, long long group) : n_(n), group_(group) {}

  void advise(Verdict& verdict, int warp_size) const {
    if (warp_size == 64 && n_ > 32 && is_explained_by({32, 64, 64})) {
      verdict.advise(
          "This is what the first 32 lanes of each warp give by themselves. A warp has 64 lanes "
          "here: write WARP_SIZE wherever the code assumes 32 (or 16, 31 or 5).",
          sections::kWidths);
    }
    if (!verdict.has_advice()) try_the_ends(verdict);
    if (!verdict.has_advice() && n_ <= kLargestCheapCase) try_a_ragged_end(verdict);
    if (!verdict.has_advice() && n_ <= kLargestCheapCase && group_ > 1) try_each_group(verdict);
    suggest(verdict);
  }

 protected:
  virtual bool is_explained_by(const LeftOut& left_out) const = 0;
  ~WrongFold() = default;

 private:
  // Each guess at a larger case takes a noticeable time, so fewer are tried.
  static constexpr long long kLargestCheapCase = 1 << 20;

  void try_the_ends(Verdict& verdict) const {
    const long long last = n_ - 1;
    const long long power = 1LL << (63 - __builtin_clzll(n_));
    if (is_explained_by({last, n_})) {
      // At some sizes the last element is also all that lies beyond a power of two.
      const Text also = last != power ? Text("%s", "")
                                      : Text(
                                            " Code that handles only powers of two, or only whole "
                                            "warps or blocks, also stops at %lld.",
                                            last);
      if (n_ <= 2) {
        verdict.advise(
            Text("The last element (index %lld) did not reach the result. Follow it "
                 "through the code by hand: is it loaded, does every step pass it on, "
                 "and does the loop make its last round?",
                 last));
      }
      verdict.advise(Text("This is the result with the last element (index %lld) left out. Check "
                          "the bounds: every i < n counts.%s",
                          last, also.c_str()),
                     sections::kBounds);
    } else if (power < n_ && is_explained_by({power, n_})) {
      // A large power of two is more likely the size of the grid.
      verdict.advise(
          Text("This is the result of the first %lld elements alone.%s", power,
               power > 1024
                   ? ""
                   : " The code seems to handle only powers of two, but n can be any size."),
          sections::kBounds);
    } else if (is_explained_by({0, 1})) {
      verdict.advise("This is the result with the first element (index 0) left out.",
                     sections::kBounds);
    }
  }

  void try_a_ragged_end(Verdict& verdict) const {
    for (long long size = 1024; size >= 2; size /= 2) {
      const long long whole = n_ / size * size;
      if (whole == 0 || whole == n_ || !is_explained_by({whole, n_})) continue;
      return verdict.advise(Text("This is the result of the first %lld elements alone: the last "
                                 "%lld, which do not fill a group of %lld, were left out.",
                                 whole, n_ - whole, size),
                            sections::kBounds);
    }
  }

  void try_each_group(Verdict& verdict) const {
    if (is_explained_by({group_ - 1, group_, group_})) {
      return verdict.advise(Text("The last of every %lld elements was left out.", group_));
    }
    if (is_explained_by({0, 1, group_})) {
      return verdict.advise(Text("The first of every %lld elements was left out.", group_));
    }
    if (is_explained_by({1, 2, 2})) {
      return verdict.advise(
          "Only the elements at even indices went into the result. Does a loop stop one step "
          "early?");
    }
    for (long long kept = 1; kept < group_; kept *= 2) {
      if (!is_explained_by({kept, group_, group_})) continue;
      return verdict.advise(
          Text("Each result holds only the first %lld of its elements. Is a step "
               "missing, such as the one that combines the warps or blocks?",
               kept));
    }
  }

  void suggest(Verdict& verdict) const {
    if (n_ > 4096) {
      verdict.suggest(
          "Every smaller case is right. Here there may be more elements than the grid has threads, "
          "or more partial results than one block has. Is there a loop for the rest, and does each "
          "round hand the right value on to the next?");
    } else if (n_ > 256) {
      verdict.suggest(
          "Every smaller case is right. Is this the first one that takes more than one block?");
    }
  }

  long long n_;
  long long group_;
};

}  // namespace warplab::problem
