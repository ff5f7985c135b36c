# Each folder includes only the folders before it. tests/simulator/layers_test.cpp checks this.
simulator_folders = {
  'ptx': [
    'ptx/debug_info.cpp',
    'ptx/dwarf.cpp',
    'ptx/lexer.cpp',
    'ptx/operands.cpp',
    'ptx/parser.cpp',
  ],
  'ir': [
    'ir/definition.cpp',
    'ir/math_functions.cpp',
  ],
  'passes': [
    'passes/dependences.cpp',
    'passes/flow.cpp',
    'passes/passes.cpp',
    'passes/promote_stack_slots.cpp',
    'passes/registers.cpp',
    'passes/remove_copies.cpp',
    'passes/simplify_graph.cpp',
    'passes/skipped_waits.cpp',
    'passes/wide_results.cpp',
  ],
  'decode': [
    'decode/decoder.cpp',
    'decode/families/asynchronous.cpp',
    'decode/families/atomics.cpp',
    'decode/families/bits.cpp',
    'decode/families/calls.cpp',
    'decode/families/comparisons.cpp',
    'decode/families/conversions.cpp',
    'decode/families/families.cpp',
    'decode/families/floats.cpp',
    'decode/families/halves.cpp',
    'decode/families/integers.cpp',
    'decode/families/math_functions.cpp',
    'decode/families/matrices.cpp',
    'decode/families/memory.cpp',
    'decode/families/moves.cpp',
    'decode/families/special_registers.cpp',
    'decode/families/synchronisation.cpp',
    'decode/lower.cpp',
    'decode/program.cpp',
    'decode/source_name.cpp',
    'decode/symbols.cpp',
  ],
  'exec': [
    'exec/addressing.cpp',
    'exec/affine_ops.cpp',
    'exec/barriers.cpp',
    'exec/call_tree.cpp',
    'exec/calls.cpp',
    'exec/code.cpp',
    'exec/collectives.cpp',
    'exec/cores.cpp',
    'exec/forms.cpp',
    'exec/gang_paths.cpp',
    'exec/gang_runner.cpp',
    'exec/launch.cpp',
    'exec/matrix_operations.cpp',
    'exec/memory.cpp',
    'exec/output_functions.cpp',
    'exec/paths.cpp',
    'exec/patterns.cpp',
    'exec/scalar_accesses.cpp',
    'exec/scalar_ops.cpp',
    'exec/scheduler.cpp',
    'exec/spinning.cpp',
    'exec/temporaries.cpp',
    'exec/timeline.cpp',
    'exec/warp_operations.cpp',
    'exec/warp_runner.cpp',
  ],
  'checkers': [
    'checkers/access_log.cpp',
    'checkers/access_run.cpp',
    'checkers/access_set.cpp',
    'checkers/async_copies.cpp',
    'checkers/barrier_checker.cpp',
    'checkers/barrier_clocks.cpp',
    'checkers/bounds_checker.cpp',
    'checkers/findings.cpp',
    'checkers/happens_before.cpp',
    'checkers/host_calls.cpp',
    'checkers/names.cpp',
    'checkers/owners.cpp',
    'checkers/race_checker.cpp',
    'checkers/race_reports.cpp',
    'checkers/read_filter.cpp',
    'checkers/register_taints.cpp',
    'checkers/rereads.cpp',
    'checkers/shadow_memory.cpp',
    'checkers/skip_counter.cpp',
    'checkers/stop_checker.cpp',
    'checkers/thread_races.cpp',
    'checkers/transfer_races.cpp',
    'checkers/unset_bits.cpp',
    'checkers/unset_checker.cpp',
    'checkers/unset_copy_checker.cpp',
    'checkers/unset_origins.cpp',
    'checkers/unset_tiles.cpp',
    'checkers/vector_clock.cpp',
    'checkers/warp_mask_checker.cpp',
    'checkers/wavefront_checker.cpp',
  ],
  'ptxas': [
    'ptxas/alignment.cpp',
    'ptxas/registers.cpp',
    'ptxas/schedule.cpp',
    'ptxas/selection.cpp',
    'ptxas/strides.cpp',
    'ptxas/values.cpp',
  ],
  'cost': [
    'cost/access_shape.cpp',
    'cost/atomic_queues.cpp',
    'cost/limits.cpp',
    'cost/look_back.cpp',
    'cost/memory_system.cpp',
    'cost/meter.cpp',
    'cost/model.cpp',
    'cost/multiprocessor.cpp',
    'cost/phases.cpp',
    'cost/recorder.cpp',
    'cost/tally.cpp',
    'cost/usage.cpp',
  ],
  'trace': [
    'trace/block_recorder.cpp',
    'trace/catalogue.cpp',
    'trace/fault_recorder.cpp',
    'trace/highlights.cpp',
    'trace/passages.cpp',
    'trace/provenance.cpp',
    'trace/tracer.cpp',
  ],
  'device': [
    'device/block_sampler.cpp',
    'device/coverage.cpp',
    'device/device.cpp',
    'device/footprints.cpp',
    'device/launch_cache.cpp',
    'device/other_orders.cpp',
    'device/path_signatures.cpp',
    'device/variables.cpp',
  ],
  'host': [
    'host/kernel_calls.cpp',
    'host/memory_calls.cpp',
    'host/server.cpp',
    'host/stream_calls.cpp',
  ],
}

# Every instruction set must give the same bits, so a multiply and an add must never be fused.
simulator_arguments = ['-ffp-contract=off', '-fno-strict-aliasing', '-fno-math-errno', '-fno-trapping-math']
vector_arguments = compiler.get_supported_arguments(
  '-fvect-cost-model=unlimited',
  '-fpeel-loops',
  '-fno-tree-loop-distribute-patterns',
  '-fno-stack-protector',
  '-Wno-pass-failed',
)
simulator_settings = {
  'gnu_symbol_visibility': 'hidden',  # lets the compiler inline within a file
  'include_directories': [own_headers, runtime_api_includes],
  'dependencies': base_dep,
}

# These files need the vectoriser's flags.
vector_units = static_library(
  'vector_units',
  'exec/vector/avx2.cpp',
  'exec/vector/avx512.cpp',
  'exec/vector/portable.cpp',
  cpp_args: simulator_arguments + vector_arguments,
  override_options: unity,
  kwargs: simulator_settings,
)

# These folders work for each instruction that runs. The others work once for a program or a call,
# and need less optimisation.
hot_sources = []
other_sources = []
foreach folder, sources : simulator_folders
  if folder in ['exec', 'checkers', 'cost', 'device']
    hot_sources += sources
  else
    other_sources += sources
  endif
endforeach
engine = static_library(
  'engine',
  hot_sources,
  cpp_args: simulator_arguments,
  override_options: unity,
  kwargs: simulator_settings,
)

simulator_dep = declare_dependency(
  link_with: static_library(
    'simulator',
    other_sources,
    objects: [vector_units.extract_all_objects(recursive: false), engine.extract_all_objects(recursive: false)],
    cpp_args: simulator_arguments,
    override_options: barely_optimised,
    kwargs: simulator_settings,
  ),
  include_directories: [own_headers, runtime_api_includes],
  dependencies: base_dep,
)
