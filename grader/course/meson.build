# The paths by which kit.cpp finds the kit's files. They are relative, so that a checkout with its
# build, or an installation, can be moved.
prefix = get_option('prefix')
programs = prefix / get_option('bindir')
# A package is cross-built elsewhere, and a student's copy unpacks it into build/.
build_folder = meson.is_cross_build() ? meson.project_source_root() / 'build' : meson.project_build_root()
kit_location = configuration_data()
foreach name, ends : {
  'WARPLAB_ROOT_FROM_BUILD': [build_folder, meson.project_source_root()],
  'WARPLAB_ROOT_FROM_BIN': [programs, prefix / installed_kit],
  'WARPLAB_LIBRARY_FROM_BIN': [programs, prefix / installed_library],
}
  path = run_command('realpath', '-m', '--relative-to=' + ends[0], ends[1], check: true)
  kit_location.set_quoted(name, path.stdout().strip())
endforeach
configure_file(output: 'kit_location.hpp', configuration: kit_location)

course_dep = declare_dependency(
  link_with: static_library(
    'course',
    'calibration.cpp',
    'case.cpp',
    'case_data.cpp',
    'case_text.cpp',
    'data_files.cpp',
    'kit.cpp',
    'lab.cpp',
    'lab_library.cpp',
    'pattern.cpp',
    'problem.cpp',
    'profile_figures.cpp',
    'profile_file.cpp',
    'profile_fit.cpp',
    'questions.cpp',
    'selection.cpp',
    'settings.cpp',
    'settings_editor.cpp',
    include_directories: own_headers,
    dependencies: [simulator_dep, dependency('dl')],
    override_options: barely_optimised,
  ),
  include_directories: own_headers,
  dependencies: simulator_dep,
)
