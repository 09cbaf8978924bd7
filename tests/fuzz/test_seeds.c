/* Replays the fuzzer's seeds, which must be accepted, and its past findings, which need only be
   survived. */
#include "support/fuzz_harness.h"
#include "support/testing.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void replay(const FuzzHarness *harness, FuzzInput *input)
{
    char pattern[1024];
    glob_t files;
    snprintf(pattern, sizeof pattern, WEFT_TEST_DATA "/../fuzz/seeds/%s/*", harness->name);
    REQUIRE(glob(pattern, 0, NULL, &files) == 0, "%s has no seeds", harness->name);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct stat about;
        input->path = files.gl_pathv[i];
        assert_int_equal(stat(input->path, &about), 0);
        input->size = (size_t)about.st_size;
        REQUIRE(harness->accepts(input) || strstr(input->path, "/finding-"),
                "the seed %s is refused, so it leads the fuzzer nowhere", input->path);
    }
    globfree(&files);
}

static void every_seed_is_accepted_and_every_finding_survived(void **state)
{
    (void)state;
    /* Figures are not drawn: their tests do that. */
    assert_int_equal(setenv("PATH", WEFT_TEST_DATA, 1), 0);
    weft_context *context = weft_context_create();
    FuzzInput input = {.context = context, .sink = fopen("/dev/null", "w")};
    REQUIRE(context && input.sink, "cannot start");
    for (const FuzzHarness *harness = fuzz_harnesses; harness->name; harness++)
        replay(harness, &input);
    fclose(input.sink);
    weft_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seed_is_accepted_and_every_finding_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
