samples_dep = declare_dependency(
  link_with: static_library('samples', 'catalogue.c', 'samples.c', dependencies: test_support_dep),
  dependencies: test_support_dep,
)
foreach name : ['bits', 'names']
  program = executable('functions_' + name, name + '.c', dependencies: samples_dep)
  test('functions_' + name, program, suite: 'functions', timeout: 600)
endforeach

mpfr_dep = dependency('mpfr', required: false)
if mpfr_dep.found()
  program = executable('functions_accuracy', 'accuracy.c', dependencies: [samples_dep, mpfr_dep])
  test('functions_accuracy', program, suite: ['functions', 'mpfr'] + slowest, timeout: 600)
endif

# The whole run is for a GPU. This only keeps the program working.
test(
  'functions_exhaustive',
  executable('functions_exhaustive', 'exhaustive.c', 'catalogue.c', dependencies: samefold_dep),
  args: ['4099', 'expm1'],
  suite: ['functions'] + slowest,
  timeout: 600,
)
