# Sanitizers add symbols of their own.
if get_option('b_sanitize') == 'none'
  test(
    'abi_interface',
    find_program('interface.py'),
    args: libsamefold.get_shared_lib(),
    env: {'CC': ' '.join(cc.cmd_array())},
    suite: 'abi',
  )
endif

test(
  'abi_first_release',
  executable('abi_first_release', 'first_release.c', dependencies: test_support_dep),
  suite: 'abi',
  timeout: 600,
)
