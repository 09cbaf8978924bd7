/* cmocka, and what most tests need beside it. */
#ifndef WEFT_TESTS_TESTING_H
#define WEFT_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <weft/options.h>

/* Ends the test with a message. Unlike fail_msg, the analyser knows that it does not return. */
_Noreturn void fail_test(const char *file, int line, const char *format, ...) WEFT_PRINTF(3, 4);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, __VA_ARGS__))

/* These expect a weft_error called `error` in scope. */
#define ASSERT_OK(call) REQUIRE((call) == WEFT_OK, "%s", error.message)
#define ASSERT_REFUSED(call, words)                                                                \
    check_refusal(__FILE__, __LINE__, (call) == WEFT_BAD_INPUT, &error, words)

#define ASSERT_NEAR(value, expected, margin) check_near(__FILE__, __LINE__, value, expected, margin)

void check_refusal(const char *file, int line, bool refused, const weft_error *error,
                   const char *words);
void check_near(const char *file, int line, double value, double expected, double margin);

/* Options from words such as "topology=mesh:4x4 load=0.2". The caller destroys them. */
weft_options *options_from(const char *format, ...) WEFT_PRINTF(1, 2);

/* Writes a file in a folder that is removed when the program ends, and returns its path. */
const char *scratch_file(const char *name, const char *text);

#endif
