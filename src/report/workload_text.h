/* The lines of a run's summary for a workload, real units and a followed packet. */
#ifndef WEFT_REPORT_WORKLOAD_TEXT_H
#define WEFT_REPORT_WORKLOAD_TEXT_H

#include "formats/result.h"

/* Writes those that the document has. */
void workload_write_text(const json_t *document, FILE *stream);

#endif
