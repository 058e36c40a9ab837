/* One inference on seeded inputs, for a computer and for an emulated board alike. */
#ifndef PROBE_H
#define PROBE_H

#include "model.h"

/* Gives `host` its pools, and fills the stored inputs. */
void probe_prepare(fs_host* host);
/* Of the stored outputs. */
uint32_t probe_digest(const fs_host* host);

#endif
