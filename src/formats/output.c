#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/output.h>

struct weft_output {
    FILE *stream;
    char *path;
    char *draft; /* beside `path`, so that renaming it is atomic; NULL for a device */
};

static weft_status open_draft(weft_output *output, const struct stat *existing, weft_error *error)
{
    enum { ATTEMPTS = 100 };
    size_t size = strlen(output->path) + 40;
    char *draft = malloc(size);
    if (!draft)
        return NO_MEMORY(error);
    int file = -1;
    for (int attempt = 0; file < 0 && attempt < ATTEMPTS && (!attempt || errno == EEXIST);
         attempt++) {
        snprintf(draft, size, "%s.%ld-%d.part", output->path, (long)getpid(), attempt);
        file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    existing ? existing->st_mode & 0777 : 0666);
    }
    if (file < 0) {
        int cause = errno;
        free(draft);
        return weft_fail(error, cause == ENOSPC ? WEFT_SYSTEM_ERROR : WEFT_BAD_INPUT,
                         "cannot write %s: %s", output->path, strerror(cause));
    }
    output->draft = draft;
    if (existing) /* the umask is for new files; a file system without modes may refuse */
        (void)fchmod(file, existing->st_mode & 0777);
    output->stream = fdopen(file, "w");
    if (output->stream)
        return WEFT_OK;
    close(file);
    return NO_MEMORY(error);
}

static weft_status open_stream(weft_output *output, const char *path, weft_error *error)
{
    struct stat about;
    bool exists = stat(path, &about) == 0, regular = exists && S_ISREG(about.st_mode);
    /* Through a symbolic link, replace the file and keep the link. */
    output->path = regular ? realpath(path, NULL) : strdup(path);
    /* /dev/stdout may lead to a file that no longer has a name. */
    if (!output->path && errno == ENOENT) {
        regular = false;
        output->path = strdup(path);
    }
    if (!output->path)
        return errno == ENOMEM ? NO_MEMORY(error)
                               : BAD_INPUT(error, "cannot write %s: %s", path, strerror(errno));
    if (regular || !exists)
        return open_draft(output, exists ? &about : NULL, error);
    output->stream = fopen(path, "w");
    return output->stream ? WEFT_OK
                          : BAD_INPUT(error, "cannot write %s: %s", path, strerror(errno));
}

weft_status weft_output_open(const char *path, weft_output **output, weft_error *error)
{
    weft_output *opened = calloc(1, sizeof *opened);
    weft_status status = opened ? open_stream(opened, path, error) : NO_MEMORY(error);
    if (status != WEFT_OK)
        weft_output_abandon(opened);
    *output = status == WEFT_OK ? opened : NULL;
    return status;
}

weft_status weft_output_check(const char *path, weft_error *error)
{
    /* Opening and closing a pipe would end its reader. */
    struct stat about;
    if (stat(path, &about) == 0 && S_ISFIFO(about.st_mode))
        return WEFT_OK;
    weft_output *output;
    TRY(weft_output_open(path, &output, error));
    weft_output_abandon(output);
    return WEFT_OK;
}

FILE *weft_output_stream(weft_output *output)
{
    return output->stream;
}

weft_status weft_output_commit(weft_output *output, weft_error *error)
{
    bool written = fflush(output->stream) == 0 && !ferror(output->stream) &&
                   (!output->draft || (fsync(fileno(output->stream)) == 0 &&
                                       rename(output->draft, output->path) == 0));
    weft_status status =
        written ? WEFT_OK
                : SYSTEM_ERROR(error, "cannot write %s: %s", output->path, strerror(errno));
    if (written) {
        free(output->draft);
        output->draft = NULL;
    }
    weft_output_abandon(output);
    return status;
}

void weft_output_abandon(weft_output *output)
{
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    if (output->draft)
        unlink(output->draft);
    free(output->draft);
    free(output->path);
    free(output);
}
