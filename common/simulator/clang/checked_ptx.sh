#!/bin/sh
# Usage: checked_ptx.sh OUTPUT ARCHITECTURE CLANG ARGUMENT...
# Makes the unoptimised PTX that the checker runs. See whole_vectors.awk for why it takes two steps.

# Runs one step. If it fails, the script ends with the same status or signal, since the grader uses
# the signal to recognise an exceeded limit or a lack of memory.
step() {
  "$@" && return
  status=$?
  if [ "$status" -gt 128 ]; then kill -s "$(kill -l "$status")" $$; fi
  exit "$status"
}

output=$1
architecture=$2
shift 2
step "$@" -O0 -emit-llvm -o "$output.ll"
step awk -f "${0%/*}/whole_vectors.awk" "$output.ll" >"$output.whole.ll"
exec "$1" -cc1 -triple nvptx64-nvidia-cuda -target-cpu "$architecture" -target-feature +ptx70 \
  -fno-dwarf-directory-asm -O0 -S "$output.whole.ll" -o "$output"
