# Relative, so that a checkout can be moved or copied together with its build.
root_from_build = run_command(
  'realpath',
  '--relative-to=' + meson.project_build_root(),
  meson.project_source_root(),
  check: true,
).stdout().strip()

kit_location = configuration_data()
kit_location.set_quoted('WARPLAB_ROOT_FROM_BUILD', root_from_build)
configure_file(output: 'kit_location.hpp', configuration: kit_location)

course_dep = declare_dependency(
  link_with: static_library(
    'course',
    'case_data.cpp',
    'cases.cpp',
    'diagnosis.cpp',
    'kit.cpp',
    'lab.cpp',
    'lab_file.cpp',
    'reference.cpp',
    'settings.cpp',
    dependencies: [system_dep, dependency('dl')],
  ),
  dependencies: system_dep,
)
