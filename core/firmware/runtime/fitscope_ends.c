/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* Between the form that the model's file declares for an input or output, and the stored one. */
#include <string.h>

#include "fitscope_kernels.h"

void fs_encode(const fs_model* model, const fs_end* end, const void* as_in_file, void* stored) {
    const fs_loop* loops = &model->loops[end->loops];
    const int32_t elements = fs_turns(loops, end->loop_count);
    for (int32_t index = 0; index < elements; ++index) {
        const fs_loop at = fs_seek(loops, end->loop_count, index);
        const uint8_t* from = (const uint8_t*)as_in_file + at.a;
        uint8_t* to = (uint8_t*)stored + at.out;
        float value;
        if (end->file_type != FS_FLOAT32) {
            *to = end->file_type == FS_UINT8 ? (uint8_t)(*from ^ 0x80) : *from;
        } else if (end->scale == FS_NONE) {
            memcpy(to, from, sizeof value);
        } else {
            memcpy(&value, from, sizeof value);
            *to =
                (uint8_t)fs_quantize(value, model->floats[end->scale], end->zero, end->rounds_away);
        }
    }
}

void fs_decode(const fs_model* model, const fs_end* end, const void* stored, void* as_in_file) {
    const fs_loop* loops = &model->loops[end->loops];
    const int32_t elements = fs_turns(loops, end->loop_count);
    for (int32_t index = 0; index < elements; ++index) {
        const fs_loop at = fs_seek(loops, end->loop_count, index);
        const uint8_t* from = (const uint8_t*)stored + at.out;
        uint8_t* to = (uint8_t*)as_in_file + at.a;
        if (end->file_type != FS_FLOAT32) {
            *to = end->file_type == FS_UINT8 ? (uint8_t)(*from ^ 0x80) : *from;
        } else if (end->scale == FS_NONE) {
            memcpy(to, from, sizeof(float));
        } else {
            const float value = (float)((int8_t)*from - end->zero) * model->floats[end->scale];
            memcpy(to, &value, sizeof value);
        }
    }
}
