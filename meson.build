project(
  'warplab',
  'cpp',
  version: '0.1.0',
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

fmt = dependency('fmt')
threads = dependency('threads')
includes = include_directories('grader', 'common', 'common/include')
runtime_api_includes = include_directories('common/simulator/clang')

installed_kit = get_option('datadir') / 'warplab'
installed_library = get_option('libdir') / 'warplab'

subdir('common/runtime')
subdir('grader')

# A copy that was released to students has none, since they hold answers.
if import('fs').is_file('tests/meson.build')
  subdir('tests')
endif

# What the launcher builds. Older Meson counts the tests as part of `all`.
alias_target('kit', warplab, runtime_library)
