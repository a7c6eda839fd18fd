# Sanitizers add symbols of their own.
if get_option('b_sanitize') == 'none'
  shared_libraries = [libsamefold.get_shared_lib()]
  if mpi_dep.found()
    shared_libraries += libsamefold_mpi.get_shared_lib()
  endif
  test(
    'abi_interface',
    find_program('interface.py'),
    args: shared_libraries,
    env: {'CC': ' '.join(cc.cmd_array())},
    suite: 'abi',
  )
  test(
    'abi_released_examples',
    find_program('released_examples.py'),
    args: libsamefold.get_shared_lib(),
    env: {'CC': ' '.join(cc.cmd_array())},
    suite: 'abi',
    priority: -1, # After today's examples have compiled most of their kernels.
    timeout: 600,
  )
endif

test(
  'abi_first_release',
  executable('abi_first_release', 'first_release.c', dependencies: test_support_dep),
  suite: 'abi',
  timeout: 600,
)
