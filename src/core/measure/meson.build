library_sources += files('guards.c', 'measure.c', 'meter.c', 'plain.c')
