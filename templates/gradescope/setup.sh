#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source
export DEBIAN_FRONTEND=noninteractive

install() { apt-get -qq install --yes --no-install-recommends "$@"; }

meson_is_recent() {
  command -v meson >/dev/null && dpkg --compare-versions "$(meson --version)" ge 1.0.1
}

if ! command -v clang++ >/dev/null || ! meson_is_recent; then
  apt-get -qq update
  install clang g++ meson pkg-config
fi

# Ubuntu 22.04 has Meson 0.61.
if ! meson_is_recent; then
  install python3-venv
  python3 -m venv "$source/meson"
  "$source/meson/bin/pip" install --quiet meson==1.0.1
  PATH=$source/meson/bin:$PATH
fi

# clang takes the C++ library of the newest GCC that it sees a part of, even if that has no headers.
if ! clang++ -fsyntax-only -x c++ -include vector /dev/null 2>/dev/null; then
  install "libstdc++-$(find /usr/lib/gcc -name crtbegin.o | cut -d/ -f6 | sort -n | tail -1)-dev"
fi

# Four libraries come with the zip, since Ubuntu 22.04's are missing or older than the kit's.
export PKG_CONFIG_PATH=$source/libraries/pkgconfig

# Installs the rest, builds the grader, and fails now if this image cannot grade.
bash "$source/kit/warplab" doctor
