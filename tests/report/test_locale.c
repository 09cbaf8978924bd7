/* What programs read back has decimal points, even in a host whose locale has a comma. */
#include "support/testing.h"

#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <weft/weft.h>

extern char **environ;

static weft_error error;

/* A locale of our own, since a machine may have none with a comma. */
static int enter_comma_locale(void **state)
{
    (void)state;
    const char *map = scratch_file("map", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    const char *source =
        scratch_file("source", "LC_NUMERIC\ndecimal_point \"<U002C>\"\n"
                               "thousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    char path[1100], half[8];
    snprintf(path, sizeof path, "%s-comma", source);
    const char *arguments[] = {"localedef", "--quiet", "-c", "-f", map, "-i", source, path, NULL};
    pid_t child;
    REQUIRE(posix_spawnp(&child, "localedef", NULL, NULL, (char *const *)arguments, environ) == 0,
            "cannot run localedef");
    waitpid(child, NULL, 0);
    *strrchr(path, '/') = '\0';
    setenv("LOCPATH", path, 1);
    assert_non_null(setlocale(LC_NUMERIC, "source-comma"));
    unsetenv("LOCPATH");
    snprintf(half, sizeof half, "%g", 0.5);
    assert_string_equal(half, "0,5");
    return 0;
}

/* Closes the stream. The text must have a fraction, and no comma between digits. */
static void assert_points_only(FILE *stream, char **text)
{
    fclose(stream);
    assert_non_null(strstr(*text, "0."));
    for (const char *at = strchr(*text, ','); at; at = strchr(at + 1, ','))
        REQUIRE(!strchr("0123456789", at[1]), "a decimal comma in %.40s", at);
    free(*text);
}

static void a_fit_gives_a_valid_injection(void **state)
{
    (void)state;
    enum { ARRIVALS = 2000, LINE = 8 };
    char times[ARRIVALS * LINE], *end = times, *text;
    size_t size;
    for (int i = 0; i < ARRIVALS; i++)
        end += snprintf(end, LINE, "%d\n", i / 50 * 1000 + i % 50 * 2);
    weft_options *options = weft_options_create();
    weft_result *fit;
    ASSERT_OK(weft_fit(scratch_file("times", times), options, NULL, &fit, &error));
    FILE *stream = open_memstream(&text, &size);
    fputs(weft_result_text(fit, "injection"), stream);
    assert_points_only(stream, &text);
    weft_result_destroy(fit);
    weft_options_destroy(options);
}

static void a_schedule_is_drawn_at_valid_coordinates(void **state)
{
    (void)state;
    char *text;
    size_t size;
    weft_options *options = options_from("topology=torus:5x5");
    weft_schedule *schedule;
    ASSERT_OK(weft_schedule_create(WEFT_BROADCAST, options, NULL, &schedule, &error));
    FILE *stream = open_memstream(&text, &size);
    ASSERT_OK(weft_schedule_write(schedule, options, WEFT_SCHEDULE_SVG, stream, &error));
    assert_points_only(stream, &text);
    weft_schedule_destroy(schedule);
    weft_options_destroy(options);
}

static void booksim_lines_stay_as_scripts_read_them(void **state)
{
    (void)state;
    char *text;
    size_t size;
    const char *config = scratch_file("mesh.cfg", "topology = mesh; k = 2; routing_function = dor;"
                                                  "injection_rate = 0.05;\n");
    weft_context *context = weft_context_create();
    weft_booksim *booksim;
    weft_result *result;
    ASSERT_OK(weft_booksim_load(context, &config, 1, NULL, &booksim, &error));
    ASSERT_OK(weft_booksim_run(booksim, 1, NULL, &result, &error));
    FILE *stream = open_memstream(&text, &size);
    ASSERT_OK(weft_booksim_write(result, stream, &error));
    assert_points_only(stream, &text);
    weft_result_destroy(result);
    weft_booksim_destroy(booksim);
    weft_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_gives_a_valid_injection),
        cmocka_unit_test(a_schedule_is_drawn_at_valid_coordinates),
        cmocka_unit_test(booksim_lines_stay_as_scripts_read_them),
    };
    return cmocka_run_group_tests(tests, enter_comma_locale, NULL);
}
