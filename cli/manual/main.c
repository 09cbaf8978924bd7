#include "manual.h"

#include <string.h>

void print_commands_of(const weft_option *option)
{
    const char *separator = "";
    for (const Command *const *command = weft_commands(); *command; command++) {
        if (option->commands & (*command)->options) {
            printf("%s%s", separator, (*command)->name);
            separator = ", ";
        }
    }
    if (option->commands & WEFT_FOR_EXEC)
        printf("%sexec", separator);
}

int main(int argc, char **argv)
{
    const char *document = argc == 2 ? argv[1] : "";
    weft_context *context = weft_context_create();
    int status = EXIT_ANSWER;
    if (strcmp(document, "man") == 0)
        print_man_page();
    else if (strcmp(document, "reference") == 0)
        print_reference();
    else if (strcmp(document, "completion") == 0 && context)
        print_completion(context);
    else
        status = report_usage("name a document: man, reference or completion");
    weft_context_destroy(context);
    return fflush(stdout) == 0 ? status : EXIT_SYSTEM;
}
