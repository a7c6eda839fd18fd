/* No kernel tests a macro that nothing defines. The preprocessor would take it for 0, and a setting
 * that a schedule forgot would then change results without a word. */
#include <string.h>

#include "portability/kernels.h"

static bool seen[SF_FILES];

static bool preprocesses(const char *text)
{
    return sample_is_accepted(TEST_COMPILER " -E -Werror=undef -x c -o /dev/null -", text);
}

static void check(const char *text, const char *origin)
{
    test_describe("%s", origin);
    assert_true(preprocesses(text));
    for (int file = 0; file < SF_FILES; file++)
        seen[file] |= strstr(text, test_format("#line 1 \"%s\"", sf_files[file].name)) != NULL;
}

static void an_undefined_macro_is_an_error(void **state)
{
    (void)state;
    assert_false(preprocesses("#if SF_UNDEFINED_ON_PURPOSE\n#endif\n"));
}

static void every_file_is_free_of_them(void **state)
{
    (void)state;
    const sf_file_info *pocl = &sf_files[SF_FILE_DIALECT_POCL_BUILTINS];
    sample_trial(&test_h100, check);
    sample_kernels(&test_h100, check);

    const sf_capabilities plain = test_masked(&test_h100, &(test_setup){.portable = true});
    sf_capabilities portable = test_masked(&plain, &(test_setup){.subgroup_size = 64});
    portable.dialect = SF_FILE_DIALECT_OPENCL;
    sample_kernels(&portable, check);
    sample_trial(&portable, check); /* It takes the sub-groups for OpenCL's own. */

    check(test_format("#line 1 \"%s\"\n%s", pocl->name, pocl->text), "PoCL's short header");

    /* Those under measure/ are not assembled from declarations. */
    for (int file = 0; file < SF_FILES; file++)
        if (!seen[file] && !strstr(sf_files[file].name, "measure/"))
            fail_msg("no sample uses kernels/%s", sf_files[file].name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_undefined_macro_is_an_error),
        cmocka_unit_test(every_file_is_free_of_them),
    };
    return TEST_ON_HOST(tests);
}
