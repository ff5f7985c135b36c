// Works out which terms a wrong sum or scan has missed, and gives advice. Each guess is tested by
// making that mistake on purpose: the guess is accepted if leaving out those terms gives exactly
// the student's output.
#pragma once

#include <warplab/problem.hpp>

namespace warplab::problem {

// The terms to leave out: those with indices in [begin, end). If `period` is not 0, that range is
// left out of every `period` terms, so {32, 64, 64} is the second half of every 64.
struct LeftOut {
  long long begin = 0;
  long long end = 0;
  long long period = 0;

  bool has(long long index) const {
    const long long place = period == 0 ? index : index % period;
    return place >= begin && place < end;
  }
};

// Diagnoses a wrong fold, that is, a sum or a scan, of `n` terms in groups of `group`. A subclass
// recomputes the fold in `is_explained_by`.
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
    if (!verdict.has_advice()) check_first_and_last(verdict);
    if (!verdict.has_advice() && n_ <= kLargestCheapCase) check_partial_last_group(verdict);
    if (!verdict.has_advice() && n_ <= kLargestCheapCase && group_ > 1)
      check_within_groups(verdict);
    suggest_from_size(verdict);
  }

 protected:
  // Returns true if the fold without these terms equals the student's output.
  virtual bool is_explained_by(const LeftOut& left_out) const = 0;
  ~WrongFold() = default;

 private:
  // Beyond this size each guess takes a noticeable time, so fewer guesses are tried.
  static constexpr long long kLargestCheapCase = 1 << 20;

  void check_first_and_last(Verdict& verdict) const {
    const long long last = n_ - 1;
    const long long power = 1LL << (63 - __builtin_clzll(n_));  // the largest power of two <= n
    if (is_explained_by({last, n_})) {
      // At some sizes the last element is also all that lies beyond a power of two.
      const Text also = last != power ? Text("%s", "")
                                      : Text(
                                            " Code that handles only powers of two, or only whole "
                                            "warps or blocks, also stops at %lld.",
                                            last);
      // With one or two elements, the code is easy to trace by hand. The first advice is the one
      // shown.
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
      // Beyond the largest block, a power of two is more likely to be the size of the grid.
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

  void check_partial_last_group(Verdict& verdict) const {
    for (long long size = 1024; size >= 2; size /= 2) {
      const long long whole = n_ / size * size;
      if (whole == 0 || whole == n_ || !is_explained_by({whole, n_})) continue;
      return verdict.advise(Text("This is the result of the first %lld elements alone: the last "
                                 "%lld, which do not fill a group of %lld, were left out.",
                                 whole, n_ - whole, size),
                            sections::kBounds);
    }
  }

  void check_within_groups(Verdict& verdict) const {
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

  void suggest_from_size(Verdict& verdict) const {
    if (n_ > 4096) {
      verdict.suggest(
          "Does a case of this size take a further round of a loop, or a further level of partial "
          "results? Check what one hands on to the next.");
    } else if (n_ > 256) {
      verdict.suggest("Does this case take more than one block?");
    }
  }

  long long n_;
  long long group_;
};

}  // namespace warplab::problem
