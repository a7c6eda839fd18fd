library_sources += files('channel.c', 'slabs.c', 'streaming.c')
