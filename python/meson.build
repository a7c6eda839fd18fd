extension_sources = files(
  'extension/calls.c',
  'extension/devices.c',
  'extension/dlpack.c',
  'extension/errors.c',
  'extension/grouping.c',
  'extension/module.c',
  'extension/normalizations.c',
  'extension/operand.c',
  'extension/partials.c',
  'extension/problem.c',
  'extension/shortcut.c',
)

python = import('python').find_installation(pure: false, required: is_wheel)

# An ordinary build only compiles the extension, for the compiler's warnings and for scripts/lint.
if not is_wheel
  python_dep = python.found() ? python.dependency(required: false) : disabler()
  if python_dep.found()
    static_library(
      'python_extension',
      extension_sources,
      c_args: '-DPy_LIMITED_API=0x030a0000',
      include_directories: public_include,
      dependencies: python_dep.as_system(),
    )
  endif
elif meson.version().version_compare('>=1.3')
  python.extension_module(
    '_native',
    extension_sources,
    limited_api: '3.10',
    include_directories: public_include,
    dependencies: library_deps,
    link_with: libsamefold.get_static_lib(),
    # The library's symbols stay private, so that a libsamefold.so can share the process.
    link_args: ['-Wl,--exclude-libs,ALL', '-s'],
    subdir: 'samefold',
    install: true,
  )
  executable(
    '_program',
    cli_commands,
    dependencies: cli_dep,
    link_args: '-s',
    install: true,
    install_dir: python.get_install_dir() / 'samefold',
  )
  install_subdir('samefold', install_dir: python.get_install_dir())
else
  error('the Python package needs Meson 1.3 or later')
endif
