#include "probe.h"

static _Alignas(16) uint8_t fast[MODEL_FAST_BYTES + 1];
static _Alignas(16) uint8_t slow[MODEL_SLOW_BYTES + 1];

void probe_prepare(fs_host* host) {
    uint32_t state = 1;
    host->fast = fast;
    host->slow = slow;
    for (int index = 0; index < MODEL_INPUTS; ++index) {
        uint8_t* input = (uint8_t*)model_input(host, index);
        for (int32_t at = 0; at < model_tables.ends[index].bytes; ++at) {
            state = (state * 1664525U) + 1013904223U;
            input[at] = (uint8_t)(state >> 24);
        }
    }
}

uint32_t probe_digest(const fs_host* host) {
    uint32_t digest = 2166136261U; /* FNV-1a */
    for (int index = 0; index < MODEL_OUTPUTS; ++index) {
        const uint8_t* output = (const uint8_t*)model_output(host, index);
        for (int32_t at = 0; at < model_tables.ends[MODEL_INPUTS + index].bytes; ++at) {
            digest = (digest ^ output[at]) * 16777619U;
        }
    }
    return digest;
}
