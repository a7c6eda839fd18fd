support_deps = [cmocka_dep, language_dep, reference_dep, samefold_private_dep]
test_support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'arrays.c',
    'cases.c',
    'device.c',
    'groups.c',
    'random.c',
    'runner.c',
    c_args: '-DTEST_CACHE_DIRECTORY="@0@"'.format(meson.project_build_root() / 'test-cache'),
    dependencies: support_deps,
  ),
  dependencies: support_deps,
)
