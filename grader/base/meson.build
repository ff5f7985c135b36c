# Findings as data, and the operating system: files, text, settings, archives and confined processes.

# embed.process('page.html') yields a source that defines warplab::embedded::page_html.
embed = generator(
  find_program('embed'),
  output: '@PLAINNAME@.cpp',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

base_dep = declare_dependency(
  link_with: static_library(
    'base',
    'archives.cpp',
    'cleanup.cpp',
    'cpp_tokens.cpp',
    'demangle.cpp',
    'descriptor.cpp',
    'encoding.cpp',
    'file_watch.cpp',
    'files.cpp',
    'finding.cpp',
    'hash.cpp',
    'markup.cpp',
    'memory.cpp',
    'pages.cpp',
    'paths.cpp',
    'settings.cpp',
    'text.cpp',
    'sandbox/confinement.cpp',
    'sandbox/early_end.cpp',
    'sandbox/environment.cpp',
    'sandbox/file_rules.cpp',
    'sandbox/interrupt.cpp',
    'sandbox/process.cpp',
    'sandbox/software.cpp',
    'sandbox/spawn.cpp',
    'sandbox/system_call_filter.cpp',
    include_directories: [includes, own_headers],
    dependencies: [
      fmt,
      libarchive,
      libseccomp,
      nettle,
      threads,
      dependency('iconv'),
      dependency('tomlplusplus'),
    ],
    override_options: unoptimised,
  ),
  link_whole: static_library(
    'own_fmt',
    'fmt.cpp',
    cpp_args: compiler.get_supported_arguments('-fkeep-inline-functions'),
    dependencies: fmt.partial_dependency(compile_args: true),
    override_options: 'optimization=0',
  ),
  include_directories: [includes, own_headers],
  dependencies: [fmt, threads],
)
