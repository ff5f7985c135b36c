# Times the kit's answers on a GPU, and derives a card's profile and the labs' targets.
calibration_dep = declare_dependency(
  link_with: static_library(
    'calibration',
    'answer_times.cpp',
    'calibrate.cpp',
    include_directories: own_headers,
    dependencies: [setup_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [setup_dep],
)
