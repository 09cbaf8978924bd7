/* Whether a simulation fits in this machine. */
#ifndef WEFT_STUDY_MEMORY_H
#define WEFT_STUDY_MEMORY_H

#include "study/setup.h"

/* The least of the machine's memory and of this process's limits and control groups, in bytes. */
double memory_available(void);

/* Bytes for the network, and once the setup has streams, for the packets under way in it. */
double memory_needed(const Setup *setup);

weft_status memory_require(const Setup *setup, weft_error *error);

#endif
