# shellcheck shell=bash
# Completion for bash. Where the program offers nothing, file names are completed.
_warplab() {
  mapfile -t COMPREPLY < <("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _warplab warplab
