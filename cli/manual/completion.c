#include "manual.h"

static void print_names_case(const weft_context *context, const char *flag, weft_kind kind)
{
    printf("    --%s) words='", flag);
    const weft_descriptor *descriptor;
    for (size_t i = 0; (descriptor = weft_context_at(context, kind, i)); i++)
        printf("%s ", descriptor->name);
    puts("' ;;");
}

static void print_choices_case(const weft_parameter *value)
{
    printf("    --%s) words='", value->name);
    for (const char *letter = value->choices; *letter; letter++)
        putchar(*letter == '|' ? ' ' : *letter);
    puts("' ;;");
}

static void print_flags_case(const Command *command)
{
    printf("        %s) words='--help", command->name);
    const weft_option *option;
    for (size_t i = 0; (option = weft_option_at(i, NULL)); i++)
        if (option->commands & command->options)
            printf(" --%s", option->value.name);
    puts("' ;;");
}

void print_completion(const weft_context *context)
{
    puts("# bash completion for weft\n"
         "_weft() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
         "    case ${COMP_WORDS[COMP_CWORD - 1]} in");
    print_names_case(context, "topology", WEFT_TOPOLOGY);
    print_names_case(context, "routing", WEFT_ROUTING);
    print_names_case(context, "traffic", WEFT_PATTERN);
    print_names_case(context, "injection", WEFT_INJECTION);
    print_names_case(context, "workload", WEFT_WORKLOAD);
    const weft_option *option;
    for (size_t i = 0; (option = weft_option_at(i, NULL)); i++)
        if (option->value.choices)
            print_choices_case(&option->value);
    fputs("    esac\n    if ((COMP_CWORD == 1)); then\n        words='", stdout);
    for (const Command *const *command = weft_commands(); *command; command++)
        printf("%s ", (*command)->name);
    puts("'\n    elif [[ $word == -* ]]; then\n        case ${COMP_WORDS[1]} in");
    for (const Command *const *command = weft_commands(); *command; command++)
        print_flags_case(*command);
    puts("        esac\n    fi\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "}\ncomplete -o default -F _weft weft");
}
