library_sources += files('block.c', 'format.c', 'merge.c', 'version1.c')
