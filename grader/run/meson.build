run_stages = [advice_dep, build_dep, course_dep, report_dep, sandbox_dep, simulator_dep]
run_dep = declare_dependency(
  link_with: static_library(
    'run',
    'full_size.cpp',
    'host_lines.cpp',
    'lab_reader.cpp',
    'lab_session.cpp',
    'program.cpp',
    'session.cpp',
    'tier.cpp',
    'traced.cpp',
    include_directories: own_headers,
    dependencies: run_stages,
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: run_stages,
)
