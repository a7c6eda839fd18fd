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
  # Oclgrind looks for races where lanes hand elements and nodes to each other.
  foreach part : {'norms': ['misaligned', 'columns'], 'pairs': ['long_inner']}.get(name, [])
    test(
      'chains_races_' + part,
      program,
      env: {'SAMEFOLD_TEST_FILTER': part + '*'},
      suite: ['oclgrind'] + slowest,
      timeout: 300,
    )
  endforeach
endforeach
