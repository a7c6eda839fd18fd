library_sources += files('block.c', 'format.c', 'merge.c', 'part.c', 'version1.c')
