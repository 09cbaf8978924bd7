/* Flags, by getopt_long over the option table. */
#include "command.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPERAND = 1, HELP = 'h', FIRST_OPTION = 256 };

typedef struct Flags {
    struct option *long_flags;
    char letters[128];
} Flags;

static bool build_flags(const Command *command, Flags *flags)
{
    size_t total = 0, count = 0;
    while (weft_option_at(total, NULL))
        total++;
    flags->long_flags = calloc(total + 2, sizeof *flags->long_flags);
    if (!flags->long_flags)
        return false;
    size_t letters = (size_t)snprintf(flags->letters, sizeof flags->letters, "-:h");
    for (size_t i = 0; i < total; i++) {
        const weft_option *option = weft_option_at(i, NULL);
        if (!(option->commands & command->options))
            continue;
        bool bare = option->value.kind == WEFT_FLAG;
        flags->long_flags[count++] =
            (struct option){option->value.name, bare ? optional_argument : required_argument, NULL,
                            FIRST_OPTION + (int)i};
        if (option->letter)
            letters += (size_t)snprintf(flags->letters + letters, sizeof flags->letters - letters,
                                        bare ? "%c" : "%c:", option->letter);
    }
    flags->long_flags[count] = (struct option){"help", no_argument, NULL, HELP};
    return true;
}

static const weft_option *option_of(int code)
{
    if (code >= FIRST_OPTION)
        return weft_option_at((size_t)(code - FIRST_OPTION), NULL);
    const weft_option *option;
    for (size_t i = 0; (option = weft_option_at(i, NULL)) && option->letter != code;)
        i++;
    return option;
}

/* An abbreviation is refused, since a later release's options could make it ambiguous. */
static weft_status check_spelling(const Command *command, const char *word, weft_error *error)
{
    char name[128];
    word += strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    return weft_option_check_name(name, command->options, error);
}

/* No spec starts with two dashes, and text such as a title may. */
static bool took_next_flag(const weft_option *option)
{
    return option->value.kind == WEFT_SPEC && strncmp(optarg, "--", 2) == 0;
}

static weft_status take_flag(const Command *command, int code, const char *word,
                             weft_options *options, weft_error *error)
{
    if ((code == '?' || word[1] == '-') && check_spelling(command, word, error) != WEFT_OK)
        return WEFT_BAD_INPUT;
    if (code == '?')
        return weft_fail(error, WEFT_BAD_INPUT,
                         "%s: write flags in lower case, after two dashes and with '-' for '_'",
                         word);
    if (code == ':' || took_next_flag(option_of(code)))
        return weft_fail(error, WEFT_BAD_INPUT, "%s needs a value", word);
    return weft_options_add(options, option_of(code)->value.name, optarg ? optarg : "yes", error);
}

static weft_status read_flags(const Command *command, const Flags *flags, int argc, char **argv,
                              Invocation *invocation, bool *wants_help)
{
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && optind < argc) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, flags->letters, flags->long_flags, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            invocation->operands[invocation->operand_count++] = optarg;
        else if (code == HELP)
            *wants_help = true;
        else
            status = take_flag(command, code, word, invocation->options, &invocation->error);
    }
    while (status == WEFT_OK && optind < argc)
        invocation->operands[invocation->operand_count++] = argv[optind++];
    return status;
}

#define NEEDS_A_FLAG "any other value needs a flag of its own, as in --load 0.3"

/* What fails as a file of options was often meant as something else. */
static void add_advice(const char *operand, weft_error *error)
{
    const weft_error cause = *error;
    if (has_extension(operand, ".cfg"))
        weft_fail(
            error, cause.status,
            "%s; for a BookSim config, use `weft booksim`, whose --print-config translates it",
            cause.message);
    else if (access(operand, F_OK) != 0 && !has_extension(operand, ".ini") &&
             !has_extension(operand, ".json"))
        weft_fail(error, cause.status, "%s; it was taken for a file of options, and " NEEDS_A_FLAG,
                  cause.message);
}

static weft_status read_file_under_flags(Invocation *invocation)
{
    weft_error *error = &invocation->error;
    if (invocation->operand_count > 1)
        return weft_fail(error, WEFT_BAD_INPUT,
                         "give at most one file of options, not both '%s' and '%s'; " NEEDS_A_FLAG,
                         invocation->operands[0], invocation->operands[1]);
    weft_options *flags = invocation->options;
    invocation->options = weft_options_create();
    weft_status status =
        invocation->options ? weft_options_load(invocation->options, invocation->operands[0], error)
                            : weft_fail(error, WEFT_NO_MEMORY, "out of memory");
    if (status == WEFT_BAD_INPUT)
        add_advice(invocation->operands[0], error);
    if (status == WEFT_OK)
        status = weft_options_override(invocation->options, flags, error);
    weft_options_destroy(flags);
    return status;
}

weft_status read_arguments(const Command *command, int argc, char **argv, Invocation *invocation,
                           bool *wants_help)
{
    Flags flags;
    if (!build_flags(command, &flags))
        return weft_fail(&invocation->error, WEFT_NO_MEMORY, "out of memory");
    weft_status status = read_flags(command, &flags, argc, argv, invocation, wants_help);
    free(flags.long_flags);
    if (status == WEFT_OK && !*wants_help && command->reads_file && invocation->operand_count > 0)
        status = read_file_under_flags(invocation);
    return status;
}
