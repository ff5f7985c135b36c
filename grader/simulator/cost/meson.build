cost_sources = files(
  'access_shape.cpp',
  'atomic_queues.cpp',
  'caches.cpp',
  'issue_costs.cpp',
  'meter.cpp',
  'model.cpp',
  'profile.cpp',
  'recorder.cpp',
  'tally.cpp',
  'usage.cpp',
)
