#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source
export DEBIAN_FRONTEND=noninteractive

install() { apt-get -qq install --yes --no-install-recommends "$@"; }

# run_autograder needs it.
command -v python3 >/dev/null || { apt-get -qq update && install python3; }

# Ubuntu 22.04 has no clang 19, so the launcher takes the course's compiler from conda-forge. It
# installs it under XDG_DATA_HOME, with the zip's micromamba or with one that it fetches.
export XDG_DATA_HOME=$source/share PATH=$PATH:$source/bin
command -v curl >/dev/null || { apt-get -qq update && install ca-certificates curl; }

# A zip that was released with no package may have to compile the grader. Ubuntu 22.04's libraries
# are too old for that, so the zip has its own, and so is its Meson.
export PKG_CONFIG_PATH=$source/libraries/pkgconfig
if ! bash "$source/kit/warplab" prepare; then
  install python3-venv
  python3 -m venv "$source/meson"
  "$source/meson/bin/pip" install --quiet meson==1.0.1
  PATH=$source/meson/bin:$PATH
fi

# Fails now if this image cannot grade, or cannot record even the grade of an empty submission.
bash "$source/kit/warplab" doctor
trial=$(mktemp --directory)
bash "$source/kit/warplab" autograde gradescope --from "$trial" --out "$trial" >/dev/null
rm -r "$trial"
