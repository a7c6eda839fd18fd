# CI runs the suites 'small' on a device without fp64 and 'oclgrind' on a simulator.
test(
  'portability_small',
  executable('portability_small', 'small.c', 'samples.c', dependencies: test_support_dep),
  suite: ['small', 'oclgrind'] + slowest,
  priority: early,
  timeout: 1800,
)

if have_cuda
  test(
    'portability_nvrtc',
    executable('portability_nvrtc', 'nvrtc.c', 'samples.c', dependencies: test_support_dep),
    suite: ['nvrtc'] + slowest,
    priority: early,
    timeout: 600,
  )
endif
