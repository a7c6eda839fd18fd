library_sources += files('block.c', 'damage.c', 'format.c', 'merge.c', 'version1.c')
