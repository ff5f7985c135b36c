# Student programs link this, so it has no sanitizers even when the grader has them.
runtime_library = static_library(
  'warplab_runtime',
  'callbacks.cpp',
  'connection.cpp',
  'device.cpp',
  'errors.cpp',
  'events.cpp',
  'hints.cpp',
  'host_buffers.cpp',
  'lab_main.cpp',
  'launches.cpp',
  'memory.cpp',
  'registered_memory.cpp',
  'registry.cpp',
  'signals.cpp',
  'streams.cpp',
  include_directories: [includes, runtime_api_includes],
  override_options: ['optimization=1', 'b_sanitize=none', 'debug=false'],
  pic: true,
  install: true,  # also makes it a whole archive, not a thin one
  install_dir: installed_library,
)
