foreach name, suites : {
  'edge_cases': ['scans'],
  'operators': ['scans'],
  'planner': ['scans'],
  'schedules': ['scans'],
  'selection': ['scans'],
  'large': ['scans', 'slow'],
  'sweep': ['scans', 'slow'],
}
  program = executable('scans_' + name, name + '.c', dependencies: test_support_dep)
  test('scans_' + name, program, suite: suites, timeout: 1200)
endforeach
