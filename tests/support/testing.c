#include "support/testing.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void fail_test(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_refusal(const char *file, int line, bool refused, const weft_error *error,
                   const char *words)
{
    if (!refused)
        fail_test(file, line, "expected a refusal that says '%s'", words);
    if (!strstr(error->message, words))
        fail_test(file, line, "'%s' does not say '%s'", error->message, words);
}

void check_near(const char *file, int line, double value, double expected, double margin)
{
    if (!(fabs(value - expected) <= margin))
        fail_test(file, line, "%.12g is not within %g of %.12g", value, margin, expected);
}

weft_options *options_from(const char *format, ...)
{
    char words[4096], *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    weft_error error;
    weft_options *options = weft_options_create();
    REQUIRE(options, "out of memory");
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *value = strchr(word, '=');
        if (value)
            *value++ = '\0';
        ASSERT_OK(weft_options_add(options, word, value ? value : "yes", &error));
    }
    return options;
}

static char scratch_folder[512];

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *place)
{
    (void)about, (void)type, (void)place;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    nftw(scratch_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_file(const char *name, const char *text)
{
    enum { KEPT_PATHS = 16 };
    static char paths[KEPT_PATHS][1024];
    static size_t used;
    if (!*scratch_folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(scratch_folder, sizeof scratch_folder, "%s/weft-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(scratch_folder), "cannot make a scratch folder");
        atexit(remove_scratch_folder);
    }
    char *path = paths[used++ % KEPT_PATHS];
    snprintf(path, sizeof paths[0], "%s/%s", scratch_folder, name);
    FILE *file = fopen(path, "w");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
    return path;
}
