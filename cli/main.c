#include "command.h"

int main(int argc, char **argv)
{
    return command_main("weft", weft_commands(), argc, argv);
}
