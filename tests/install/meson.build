# A project with Samefold as a subproject. CI copies it, and examples/first.c, out of the tree.
project('consumer', 'c', meson_version: '>=1.0.0')
executable('first', 'first.c', dependencies: dependency('samefold'))
