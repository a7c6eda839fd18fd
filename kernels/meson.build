# Every .cl file under this folder is embedded. The dependency file lists them and their folders,
# so that the build notices a new one.
kernel_text = custom_target(
  'kernel text',
  output: ['kernel_files.c', 'kernel_names.h'],
  depfile: 'kernel_files.d',
  command: [find_program('embed.py'), '@OUTPUT@', '@DEPFILE@'],
  depend_files: 'declarations.py',
  env: {'PYTHONDONTWRITEBYTECODE': '1'},
)
library_sources += kernel_text
kernel_names = kernel_text[1]
