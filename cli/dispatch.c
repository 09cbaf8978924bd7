/* From a command line to a command that runs. */
#include "command.h"
#include "commands/report.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <weft/output.h>
#include <weft/plugin.h>

static bool are_one_file(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && S_ISREG(a.st_mode) && stat(other, &b) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* A JSON result may replace its file of options, since it holds them all. */
static bool would_lose_input(const Command *command, const Invocation *invocation, const char *path)
{
    bool takes_names = command->options & (WEFT_FOR_SCHEDULE | WEFT_FOR_LIST);
    if (takes_names ||
        (command->reads_file && output_format(invocation->options) == WEFT_FORMAT_JSON))
        return false;
    for (int i = 0; i < invocation->operand_count; i++)
        if (are_one_file(path, invocation->operands[i]))
            return true;
    return false;
}

/* An output that cannot be written should fail before the work, not after it. */
static weft_status try_output(const Command *command, Invocation *invocation)
{
    const char *path = weft_options_text(invocation->options, "output");
    weft_report_format picture;
    bool draws = command->options & (WEFT_FOR_REPORT | WEFT_FOR_SCHEDULE);
    if (!draws && report_format_of(path, &picture) && picture != WEFT_REPORT_CSV)
        return weft_fail(&invocation->error, WEFT_BAD_INPUT,
                         "%s writes text, JSON or CSV; give -o study.json, then run `weft report "
                         "study.json -o %s`",
                         command->name, path);
    if (!path || strcmp(path, "-") == 0)
        return WEFT_OK;
    if (would_lose_input(command, invocation, path))
        return weft_fail(&invocation->error, WEFT_BAD_INPUT,
                         "%s is this command's input, and would be lost; choose another --output",
                         path);
    return weft_output_check(path, &invocation->error);
}

static weft_status load_plugins(Invocation *invocation)
{
    weft_status status = WEFT_OK;
    const char *path;
    for (size_t i = 0;
         status == WEFT_OK && (path = weft_options_at(invocation->options, "plugin", i)); i++)
        status =
            weft_plugin_load(invocation->context, path, &invocation->monitor, &invocation->error);
    return status;
}

static int invoke(const char *program, const Command *command, int argc, char **argv,
                  Invocation *invocation)
{
    bool wants_help = false;
    if (!invocation->context || !invocation->options || !invocation->operands) {
        weft_fail(&invocation->error, WEFT_NO_MEMORY, "out of memory");
        return report_failure(invocation);
    }
    if (read_arguments(command, argc, argv, invocation, &wants_help) != WEFT_OK)
        return report_failure(invocation);
    if (wants_help) {
        print_help(program, command, stdout);
        return EXIT_ANSWER;
    }
    if (try_output(command, invocation) != WEFT_OK || load_plugins(invocation) != WEFT_OK)
        return report_failure(invocation);
    return command->run(invocation);
}

static int run_command_line(const char *program, const Command *command, int argc, char **argv)
{
    Invocation invocation = {.context = weft_context_create(),
                             .options = weft_options_create(),
                             .operands = calloc((size_t)argc, sizeof(char *)),
                             .monitor = terminal_monitor()};
    int status = invoke(program, command, argc, argv, &invocation);
    free((void *)invocation.operands);
    weft_options_destroy(invocation.options);
    weft_context_destroy(invocation.context);
    return status;
}

static const Command *find_command(const Command *const *commands, const char *name)
{
    while (*commands && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
}

static int dispatch(const char *program, const Command *const *commands, int argc, char **argv)
{
    if (argc < 2) {
        print_overview(program, commands, stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        printf("%s %s\n", program, weft_version());
        return EXIT_ANSWER;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        const Command *topic = argc > 2 ? find_command(commands, argv[2]) : NULL;
        if (topic)
            print_help(program, topic, stdout);
        else
            print_overview(program, commands, stdout);
        return EXIT_ANSWER;
    }
    const Command *command = find_command(commands, name);
    if (command)
        return run_command_line(program, command, argc - 1, argv + 1);
    report_usage("unknown command '%s'", name);
    print_overview(program, commands, stderr);
    return EXIT_USAGE;
}

int command_main(const char *program, const Command *const *commands, int argc, char **argv)
{
    /* A closed pipe or a file-size limit is then a write error that can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(program, commands, argc, argv);
    if (status != EXIT_ANSWER || (fflush(stdout) == 0 && !ferror(stdout)))
        return status;
    report_usage("cannot write to standard output: %s", strerror(errno));
    return EXIT_SYSTEM;
}
