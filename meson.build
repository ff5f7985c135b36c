project(
  'warplab',
  'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0.1',
  default_options: [
    'cpp_std=c++20',
    'buildtype=release',
    'optimization=2',
    'b_ndebug=if-release',
    'warning_level=3',
  ],
)

# Designated initialisers that leave the other members at their defaults are the house style.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')

# GCC otherwise spends a tenth of the build on collecting its own garbage. The size is in KiB.
compiler = meson.get_compiler('cpp')
if compiler.get_id() == 'gcc'
  add_project_arguments('--param=ggc-min-heapsize=900000', language: 'cpp')
endif

fmt = dependency('fmt')
if fmt.version().version_compare('>= 12')
  # Keeps fmt::format in fmt/core.h, which in older versions compiles far faster than fmt/format.h.
  add_project_arguments('-DFMT_DEPRECATED_HEAVY_CORE', language: 'cpp')
endif
threads = dependency('threads')

# The built grader is released to students, who should need no library for it. So these are
# linked statically where the system has them that way, and fmt and toml++ come from their headers.
foreach name : ['libarchive', 'libcmark-gfm', 'libseccomp', 'libutf8proc', 'nettle', 'yaml-cpp']
  library = dependency(name, static: true, required: false)
  if not library.found() or not compiler.links('int main() {}', dependencies: library)
    library = dependency(name)
  endif
  set_variable(name.underscorify(), library)
endforeach
# libarchive's table of formats would bring in libxml2 and ICU for xar, which the kit never writes.
add_project_link_arguments('-Wl,--defsym=archive_write_set_format_xar=0', language: 'cpp')

includes = include_directories('common', 'common/include')
runtime_api_includes = include_directories('common/simulator/clang')

version_macro = '-DWARPLAB_VERSION="@0@"'.format(meson.project_version())

installed_kit = get_option('datadir') / 'warplab'
installed_library = get_option('libdir') / 'warplab'

# Most of a file's compile time goes on its headers, so each library is a unity build. Private names
# must therefore differ between its files.
unity = ['unity=on', 'unity_size=1000']

subdir('common/runtime')
subdir('grader')

# A copy that was released to students has no benchmarks and no tests, since they hold answers.
fs = import('fs')
if fs.is_file('bench/runner/meson.build')
  subdir('bench/runner')
endif
if get_option('tests') and fs.is_file('tests/meson.build')
  subdir('tests')
endif

# The ./warplab script builds this target, since older Meson counts the tests as part of `all`.
alias_target('kit', warplab, runtime_library)

# An installation holds the kit as a checkout does, with the grader's sources for `release`.
parts = [
  '.clang-format',
  '.clangd',
  '.devcontainer',
  '.gitattributes',
  '.gitignore',
  '.vscode',
  'LICENSE',
  'README.md',
  'bench/card',
  'common',
  'course.toml',
  'docs',
  'environment.yml',
  'grader',
  'handouts',
  'labs',
  'meson.build',
  'meson_options.txt',
  'profiles',
  'templates/classroom50',
  'templates/gradescope',
  'templates/student',
  'warplab',
]
if get_option('solutions')
  parts += ['solutions', 'templates/lab']
endif
foreach part : parts
  if fs.is_dir(part)
    install_subdir(part, strip_directory: true, install_dir: installed_kit / part)
  elif fs.is_file(part)
    install_data(part, install_dir: installed_kit)
  endif
endforeach
