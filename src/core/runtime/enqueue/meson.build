library_sources += files('backlog.c', 'backlogs.c', 'readback.c')
