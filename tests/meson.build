subdir('reference')

cmocka_dep = dependency('cmocka', required: get_option('tests'))
if not cmocka_dep.found()
  subdir_done()
endif

subdir('support')

# One program to a topic: 'folder/name' builds folder/name.c as the test folder_name, in the suite
# of that folder. A folder whose tests need more than that has its own meson.build, listed below.
test_programs = [
  'axes/accuracy',
  'axes/bad_input',
  'axes/cpu',
  'axes/edge_cases',
  'axes/hard_data',
  'axes/large',
  'axes/layouts',
  'axes/planner',
  'axes/plans',
  'axes/schedules',
  'axes/shortcuts',
  'axes/thresholds',
  'axes/tilings',
  'axes/types',
  'expressions/errors',
  'expressions/maps',
  'expressions/operands',
  'expressions/operators',
  'expressions/results',
  'expressions/signs',
  'expressions/tables',
  'expressions/value_types',
  'groups/bad_input',
  'groups/histograms',
  'groups/keys',
  'groups/operators',
  'groups/planner',
  'groups/prepared',
  'groups/scans',
  'groups/segments',
  'language/lines',
  'measure/guards',
  'runtime/data_errors',
  'runtime/outputs',
  'runtime/runs',
]

# Programs that compile many kernels run in parts, side by side: one for each prefix, which between
# them must match all of the program's tests.
test_parts = {
  'axes/schedules': ['rows', 'columns', 'channels'],
  'axes/types': ['general', 'cpu_walk', 'cpu_columns', 'outputs'],
}

# The suite 'slow' compiles too much for scripts/test's six minutes. CI runs it, but leaves
# 'thorough' to a higher effort. The 'slowest' start first.
slow = ['slow']
slowest = ['slow', 'slowest']
thorough = slowest + 'thorough'
extra_suites = {
  'axes/cpu': slow,
  'axes/large': thorough,
  'axes/layouts': slow,
  'axes/schedules': slow,
  'axes/thresholds': thorough,
  'axes/tilings': thorough,
  'axes/types': slow,
  'expressions/operators': slow,
  'expressions/tables': slow,
  'groups/operators': thorough,
  'groups/scans': slowest,
}

# The priority of long tests, so that none is left running alone at the end.
early = 1

foreach path : test_programs
  name = path.underscorify()
  program = executable(name, path + '.c', dependencies: test_support_dep)
  foreach part : test_parts.get(path, [''])
    test(
      part == '' ? name : name + '_' + part,
      program,
      env: part == '' ? {} : {'SAMEFOLD_TEST_FILTER': part + '*'},
      suite: [path.split('/')[0]] + extra_suites.get(path, []),
      priority: 'slowest' in extra_suites.get(path, []) ? early : 0,
      timeout: 600,
    )
  endforeach
  if path == 'axes/schedules'
    test(
      name + '_all_pairs',
      program,
      env: {'SAMEFOLD_TEST_EFFORT': '3'},
      suite: thorough,
      priority: early, # The parts then find their kernels compiled.
      timeout: 600,
    )
  endif
endforeach

test('layers', find_program('layers.py'), args: libsamefold.get_static_lib(), suite: 'structure')

subdir('bench')
subdir('chains')
subdir('functions')
subdir('exact')
subdir('order')
subdir('scans')

executable('rerun', 'support/rerun.c', dependencies: test_support_dep)
subdir('embedding')
subdir('cli')
subdir('abi')
subdir('manual')
subdir('distributed')
subdir('routes')
subdir('portability')
