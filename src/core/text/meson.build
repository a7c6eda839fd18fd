library_sources += files('brackets.c', 'declarations.c', 'macros.c', 'tokens.c')
