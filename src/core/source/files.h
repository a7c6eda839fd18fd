/* The files under kernels/ and what they declare, which kernels/embed.py turns into these tables.
 * kernel_names.h, which it also writes, numbers them: kernels/schedules/map.cl is
 * SF_FILE_SCHEDULES_MAP. docs/architecture.md explains the declarations. */
#ifndef SF_FILES_H
#define SF_FILES_H

#include <stdbool.h>

#include "kernel_names.h"

/* A file that must come earlier: always, or only where a setting's truth is `wanted`. */
typedef struct sf_need {
    sf_file file;
    sf_setting condition;
    bool wanted;
} sf_need;

typedef struct sf_file_info {
    const char *name; /* From kernels/. */
    const char *text;
    const char *prefix; /* Only a template has one. Instance 3 of "sf_array" is sf_array3. */
    int need_count;
    const sf_need *needs;
    int setting_count;
    const sf_setting *settings;
    int parameter_count;
    const sf_setting *parameters;
    int name_count;
    const char *const *names; /* Each instance has its own, such as sf_fold0_lift for `lift`. */
    int include_count;
    const sf_file *includes; /* The rest of a template. */
} sf_file_info;

/* How a setting's or a parameter's number appears in the text. */
typedef enum sf_spelling {
    SF_AS_NUMBER,
    SF_AS_TYPE,   /* A samefold_type's name. */
    SF_AS_ARRAY,  /* 3 is sf_array3. */
    SF_AS_ARRAYS, /* NAME(X) applies X to the array of each set bit. */
    SF_AS_FOLDS,  /* NAME(X) applies X to this many folds. */
    SF_AS_COUNT,  /* NAME(X) applies X to each number below this one. */
    SF_AS_FILE    /* An sf_file, which is pasted into the instance; or SF_NO_FILE. */
} sf_spelling;

typedef struct sf_setting_info {
    const char *name;
    sf_spelling spelling;
    bool has_default;
    int default_value;
} sf_setting_info;

typedef enum sf_field_type {
    SF_INDEX_FIELD,
    SF_UNSIGNED_FIELD,
    SF_I64_FIELD,
    SF_U64_FIELD,
    SF_DIVISOR_FIELD
} sf_field_type;

typedef struct sf_argument_info {
    const char *name;
    sf_field_type type;
    bool is_list;
} sf_argument_info;

extern const sf_file_info sf_files[SF_FILES];
extern const sf_setting_info sf_settings[SF_SETTINGS];
extern const sf_argument_info sf_arguments[];

#endif
