#!/bin/sh
# draw.sh [FOLDER]: draws the handouts' figures from real traces, into handouts/figures or FOLDER.
# WARPLAB names the program to use in place of the launcher.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
out=$(cd "${1:-$root/handouts/figures}" && pwd)
cd "$root"

# draw STATUS NAME TITLE ARGUMENTS...: STATUS is 1 for code that is meant to have an error.
draw() {
  expected=$1 name=$2 title=$3
  shift 3
  status=0
  said=$("${WARPLAB:-./warplab}" explain -o "$out/$name.svg" --title "$title" "$@" 2>&1) || status=$?
  if [ "$status" != "$expected" ]; then
    printf '%s\n%s: the exit status is %s, not %s\n' "$said" "$name" "$status" "$expected" >&2
    exit 1
  fi
}

draw 0 00-threads "96 threads for 70 elements: the guard leaves 26 lanes idle" \
  solutions/figures/threads.cu
draw 0 01-scalar-product "Private sums meet in shared memory, and one atomic leaves the block" \
  1 --solution
draw 0 02-divergent-tree "A divergent tree: few threads work, but they keep many warps busy" \
  2 --baseline
draw 0 02-packed-tree "A packed tree: the workers stay together, so whole warps can rest" \
  2 --solution
draw 0 03-subgroup-tail "Once one warp is left, warp barriers take over from block barriers" \
  solutions/03-subgroup-reduction/alternatives/syncwarp_tail.cu
draw 0 04-warp-scan "A warp scans 32 ones: read, wait, write, wait" \
  solutions/figures/scan_ones.cu
draw 1 04-racy-scan "With no barrier between reading and writing, the scan has a race" \
  solutions/figures/scan_ones.cu -- racy
draw 0 05-launches "A sum in two launches: the end of the first is the barrier across blocks" \
  5 --solution --size 2048
draw 0 06-launches "A scan in three launches: total the runs, scan the totals, scan the runs" \
  6 --solution --size 65536
draw 0 07-histogram "A private histogram: clear, count and read out, with a barrier between each two" \
  handouts/programs/07-histogram-phases.cu
draw 0 08-transpose "A tile of 8 by 8 is written by rows and read by columns" \
  handouts/programs/08-transpose-two-layouts.cu --view block
draw 0 09-stencil "Three steps of a stencil, from one buffer to the other and back" \
  handouts/programs/09-stencil-in-place.cu
draw 0 10-matrix-product "Two rounds of a tile loop: write, wait, read, wait" \
  handouts/programs/10-matrix-product-barriers.cu
draw 0 11-compaction "A warp votes, and the five lanes that keep an element store it" \
  handouts/programs/11-compaction-votes.cu --view warp
draw 0 12-single-pass-scan "One launch: the blocks pass their totals on through scratch" \
  12 --solution --size 65536 --view launches
draw 0 13-vector-add "256 threads for 200 elements: each adds one pair, and the rest do nothing" \
  13 --solution --size 200
