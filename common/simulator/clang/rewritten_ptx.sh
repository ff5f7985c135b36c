#!/bin/sh
# Usage: rewritten_ptx.sh REWRITE OUTPUT FLAGS CLANG ARGUMENT...
# Makes PTX in three steps. clang makes LLVM IR, the awk program REWRITE changes it where clang would
# differ from nvcc, and clang's back end compiles the result with FLAGS.

# Runs one step. If it fails, the script ends with the same status or signal, since the grader uses
# the signal to recognise an exceeded limit or a lack of memory.
step() {
  "$@" && return
  status=$?
  if [ "$status" -gt 128 ]; then kill -s "$(kill -l "$status")" $$; fi
  exit "$status"
}

rewrite=$1
output=$2
flags=$3
shift 3
step "$@" -emit-llvm -o "$output.ll"
step awk -f "${0%/*}/$rewrite" "$output.ll" >"$output.rewritten.ll"
# shellcheck disable=SC2086 # FLAGS has several words
exec "$1" -cc1 -triple nvptx64-nvidia-cuda -target-feature +ptx70 -fno-dwarf-directory-asm $flags \
  -S "$output.rewritten.ll" -o "$output"
