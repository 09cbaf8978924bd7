/* libFuzzer's entry points. Called as fuzz_NAME, the program runs the harness NAME. Time is
   counted in CPU seconds, so a busy or paused machine makes no input look slow. */
#include "core/error.h"
#include "formats/input.h"
#include "report/figures/gnuplot.h"
#include "support/fuzz_harness.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>
#include <weft/output.h>

enum { MOST_SECONDS_AN_INPUT = 30 };

static const FuzzHarness *harness;
static char input_file_path[4096];
static int input_file;
static FuzzInput input = {.path = input_file_path};

/* The linker sends the library's every way to a file or a program here: see CMakeLists.txt. */
weft_status open_any_input(const char *path, Input **opened,
                           weft_error *error) __asm__("__real_input_open");
weft_status open_own_input(const char *path, Input **opened,
                           weft_error *error) __asm__("__wrap_input_open");
weft_status open_no_output(const char *path, weft_output **output,
                           weft_error *error) __asm__("__wrap_weft_output_open");
weft_status run_no_script(FILE *script, const Canvas *canvas, FILE *stream,
                          weft_error *error) __asm__("__wrap_script_run");

weft_status open_own_input(const char *path, Input **opened, weft_error *error)
{
    *opened = NULL;
    return strcmp(path, input.path) == 0 ? open_any_input(path, opened, error)
                                         : BAD_INPUT(error, "only the input may be read");
}

weft_status open_no_output(const char *path, weft_output **output, weft_error *error)
{
    (void)output, (void)error;
    fprintf(stderr, "an input made the library write %s\n", path);
    abort();
}

weft_status run_no_script(FILE *script, const Canvas *canvas, FILE *stream, weft_error *error)
{
    (void)script, (void)canvas, (void)stream, (void)error;
    return WEFT_OK;
}

static void handle_timer(int signal_number)
{
    /* On SIGUSR1, libFuzzer prints its statistics and leaves. */
    raise(signal_number == SIGXCPU ? SIGUSR1 : SIGABRT);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count;
    const char *name = strrchr((*arguments)[0], '_');
    for (harness = fuzz_harnesses; name && harness->name; harness++)
        if (strcmp(harness->name, name + 1) == 0)
            break;
    if (!name || !harness->name || !getcwd(input_file_path, sizeof input_file_path / 2)) {
        fputs("call this program fuzz_NAME, after one of its harnesses\n", stderr);
        exit(2);
    }
    size_t length = strlen(input_file_path);
    snprintf(input_file_path + length, sizeof input_file_path - length, "/input");
    input_file = open(input_file_path, O_WRONLY | O_CREAT, 0600);
    input.context = weft_context_create();
    input.sink = fopen("/dev/null", "w");
    if (input_file < 0 || !input.context || !input.sink) {
        perror(input_file_path);
        exit(3);
    }
    struct sigaction action = {.sa_handler = handle_timer, .sa_flags = SA_RESTART};
    sigaction(SIGXCPU, &action, NULL);
    sigaction(SIGPROF, &action, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (pwrite(input_file, bytes, size, 0) != (ssize_t)size || ftruncate(input_file, (off_t)size)) {
        perror(input_file_path);
        exit(3);
    }
    input.size = size;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_SECONDS_AN_INPUT}, NULL);
    harness->accepts(&input);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

/* Changing bytes seldom makes a valid extreme, so one mutation in three puts one for a number. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    static const char *const extremes[] = {"0",
                                           "1",
                                           "-1",
                                           "255",
                                           "256",
                                           "65535",
                                           "65536",
                                           "2147483647",
                                           "4294967295",
                                           "4294967296",
                                           "70368744177664",
                                           "9223372036854775807",
                                           "1e-15",
                                           "1e15",
                                           "1e308",
                                           "-1e308",
                                           "5e-324",
                                           "null"};
    size_t start = size && rand_r(&seed) % 3 == 0 ? (size_t)rand_r(&seed) % size : size;
    while (start < size && !isdigit(bytes[start]))
        start++;
    size_t end = start;
    while (end < size && (isdigit(bytes[end]) || bytes[end] == '.'))
        end++;
    const char *extreme = extremes[(size_t)rand_r(&seed) % COUNT_OF(extremes)];
    size_t length = strlen(extreme), changed = size - (end - start) + length;
    if (start == end || changed > room)
        return LLVMFuzzerMutate(bytes, size, room);
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t i = 0; i < length; i++)
        bytes[start + i] = (uint8_t)extreme[i];
    return changed;
}
