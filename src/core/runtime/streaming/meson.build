library_sources += files('lane.c', 'slabs.c', 'streaming.c')
