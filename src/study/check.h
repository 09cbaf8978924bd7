/* The deadlock proof of what a simulation would run. */
#ifndef WEFT_STUDY_CHECK_H
#define WEFT_STUDY_CHECK_H

#include "analysis/proof.h"
#include "sim/sim.h"

ProofSubject proof_subject_of(const SimConfig *sim);

#endif
