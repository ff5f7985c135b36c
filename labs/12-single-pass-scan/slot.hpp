// What one tile of lab 12 tells the later ones.
#pragma once

enum State : int {
  NOTHING,        // zero, so that a memset resets a slot
  TOTAL,          // `total` may be read
  RUNNING_TOTAL,  // `running_total` may be read
};

// Each has a sector of memory to itself, so that polling one does not hold up its neighbours.
struct alignas(32) Slot {
  int state;
  int total;          // the elements of this tile, combined
  int running_total;  // those of this tile and of all before it
};
