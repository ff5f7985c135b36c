gtest = dependency('gtest', main: true)
gmock = dependency('gmock')

# Tests are built by `warplab test`, and not by a plain build.
test_program = {'build_by_default': false, 'override_options': barely_optimised}

test_programs = []
subdir('stages')
subdir('simulator')
subdir('properties')
subdir('fuzz')
subdir('product')
subdir('explain')
subdir('handouts')
subdir('classroom')
subdir('quiz')
subdir('release')

# A test joins a suite by its name: TEST(SlowGrading, ...) is slow, and so is every test that is
# instantiated under a name that starts with Slow. Shards let one program use several cores.
slow = 'Slow*:*/Slow*.*'
long = 'Long*:*/Long*.*'
suites = {
  'quick': {'filter': '-' + slow + ':' + long, 'shards': 1},
  'slow': {'filter': slow, 'shards': 2},
  'long': {'filter': long, 'shards': 2},
}
foreach program : test_programs
  foreach suite, how : suites
    shards = how['shards']
    foreach shard : range(shards)
      test(
        shards == 1 ? program['name'] : '@0@ @1@ @2@'.format(program['name'], suite, shard + 1),
        program['program'],
        args: '--gtest_filter=' + how['filter'],
        env: {'GTEST_TOTAL_SHARDS': shards.to_string(), 'GTEST_SHARD_INDEX': shard.to_string()},
        depends: program.get('needs', []),
        protocol: 'gtest',
        # The longest start first, so that no core waits for them at the end.
        priority: program['name'] == 'product' ? 1 : 0,
        suite: suite,
        timeout: suite == 'long' ? 7200 : 1500,
      )
    endforeach
  endforeach
endforeach
