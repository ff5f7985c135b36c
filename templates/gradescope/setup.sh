#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source
export DEBIAN_FRONTEND=noninteractive

install() { apt-get -qq install --yes --no-install-recommends "$@"; }

# run_autograder needs it.
command -v python3 >/dev/null || { apt-get -qq update && install python3; }

# A zip that was released with no package may have to compile the grader. Ubuntu 22.04's libraries
# are too old for that, so the zip has its own, and so is its Meson.
export PKG_CONFIG_PATH=$source/libraries/pkgconfig
if ! bash "$source/kit/warplab" prepare; then
  install python3-venv
  python3 -m venv "$source/meson"
  "$source/meson/bin/pip" install --quiet meson==1.0.1
  PATH=$source/meson/bin:$PATH
fi

# clang takes the C++ library of the newest GCC that it sees a part of, even if that has no headers.
if ! clang++ -fsyntax-only -x c++ -include vector /dev/null 2>/dev/null; then
  install "libstdc++-$(find /usr/lib/gcc -name crtbegin.o | cut -d/ -f6 | sort -n | tail -1)-dev"
fi

# Fails now if this image cannot grade.
bash "$source/kit/warplab" doctor
