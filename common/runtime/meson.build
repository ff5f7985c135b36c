# Student programs link this, so it has no sanitizers even when the grader has them.
runtime_settings = {'include_directories': [includes, runtime_api_includes], 'pic': true}
runtime_options = ['b_sanitize=none', 'debug=false']

# Only this file's loops are worth vectorising.
runtime_products = static_library(
  'runtime_products',
  'products.cpp',
  override_options: runtime_options + ['optimization=3'],
  kwargs: runtime_settings,
)

# Every program needs most of these, so they are built as one unit.
runtime_core = static_library(
  'runtime_core',
  'callbacks.cpp',
  'capture.cpp',
  'connection.cpp',
  'device.cpp',
  'errors.cpp',
  'hints.cpp',
  'host_buffers.cpp',
  'launches.cpp',
  'memory.cpp',
  'registered_memory.cpp',
  'registry.cpp',
  'signals.cpp',
  'streams.cpp',
  override_options: runtime_options + unity + ['optimization=1'],
  kwargs: runtime_settings,
)

runtime_library = static_library(
  'warplab_runtime',
  'cublas.cpp',
  'events.cpp',
  'graphs.cpp',
  'lab_main.cpp',
  'library_handles.cpp',
  objects: [
    runtime_core.extract_all_objects(recursive: false),
    runtime_products.extract_all_objects(recursive: false),
  ],
  override_options: runtime_options + ['optimization=1'],
  install: true,  # also makes it a whole archive, not a thin one
  install_dir: installed_library,
  kwargs: runtime_settings,
)
