foreach name, suites : {
  'bad_input': ['chains'],
  'norms': ['chains'] + slow,
  'pairs': ['chains'] + slowest,
  'planner': ['chains'],
  'random': ['chains'] + slowest,
  'rules': ['chains'],
}
  program = executable('chains_' + name, name + '.c', dependencies: test_support_dep)
  test('chains_' + name, program, suite: suites, priority: 'slow' in suites ? early : 0, timeout: 1200)
endforeach
