# embed.process('page.html') yields a source that defines warplab::embedded::page_html.
embed = generator(
  find_program('embed'),
  output: '@PLAINNAME@.cpp',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

system_dep = declare_dependency(
  link_with: static_library(
    'system',
    'archives.cpp',
    'cleanup.cpp',
    'cpp_tokens.cpp',
    'demangle.cpp',
    'descriptor.cpp',
    'encoding.cpp',
    'file_watch.cpp',
    'files.cpp',
    'hash.cpp',
    'markup.cpp',
    'memory.cpp',
    'pages.cpp',
    'settings.cpp',
    'text.cpp',
    include_directories: own_headers,
    dependencies: [finding_dep, libarchive, nettle, dependency('iconv'), dependency('tomlplusplus')],
  ),
  link_whole: static_library(
    'own_fmt',
    'fmt.cpp',
    cpp_args: compiler.get_supported_arguments('-fkeep-inline-functions'),
    dependencies: fmt.partial_dependency(compile_args: true),
    override_options: 'optimization=0',
  ),
  include_directories: own_headers,
  dependencies: finding_dep,
)
