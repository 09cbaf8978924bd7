/* Finding descriptors by the specs that users type. */
#ifndef WEFT_CORE_CONTEXT_H
#define WEFT_CORE_CONTEXT_H

#include <weft/context.h>

weft_context *context_create_empty(void);

/* Registers a list that ends with NULL. */
weft_status context_add_all(weft_context *context, const weft_descriptor *const *descriptors,
                            weft_error *error);

/* Forgets the descriptors whose name `descriptor` would take, and returns how many. */
size_t context_remove_namesakes(weft_context *context, const weft_descriptor *descriptor);

/* Fails unless it has this ABI, a name, help, and the functions that its kind must have. */
weft_status descriptor_check(const weft_descriptor *descriptor, weft_error *error);

/* Whether it works on the topologies of `family`; NULL stands for any. */
bool descriptor_fits(const weft_descriptor *descriptor, const char *family);

/* Finds the descriptor that `spec` names and that fits `family` (NULL: any), and parses its
   arguments, which the caller destroys. A failure lists what would fit. */
weft_status context_select(const weft_context *context, weft_kind kind, const char *family,
                           const char *spec, const char *base, const weft_descriptor **descriptor,
                           weft_arguments **arguments, weft_error *error);

#endif
