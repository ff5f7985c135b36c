# Everything that the kit needs, for a machine on which you are not root. See docs/setting-up.md.
name: warplab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx 14.* # CUDA 13 refuses GCC 16
  - clangxx 19.* # the compiler that course.toml names
  - binutils
  - meson
  - ninja
  - pkg-config
  - cli11
  - cmark-gfm
  - fmt <13
  - libarchive
  - libseccomp
  - libutf8proc
  - nettle
  - nlohmann_json
  - tomlplusplus
  - yaml-cpp
  - gtest # for ./warplab test
  - gmock
