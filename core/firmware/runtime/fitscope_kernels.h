/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* What the kernels have in common. An application needs only fitscope_runtime.h. */
#ifndef FITSCOPE_KERNELS_H
#define FITSCOPE_KERNELS_H

#include <stddef.h>

#include "fitscope_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Kernels work on this many channels at a time, which bounds the stack. */
#define FS_BLOCK 16

typedef struct {
    uint8_t* base;
    int32_t ring_rows, row_bytes, pixel_bytes, first_column;
} fs_view;

typedef struct fs_call {
    const fs_model* model;
    const fs_kernel* kernel;
    fs_range rows, columns;
    fs_view out, a, b;
} fs_call;

/* Some neighbouring channels of one output pixel, while its taps are summed. */
typedef struct {
    void* sums;
    int32_t count, channel, taps;
    int32_t row, column, tap_row, tap_column;
} fs_block;

/* The two halves of a kernel that sums: it takes in `run` neighbouring pixels, and writes the
 * block. */
typedef void (*fs_tap)(const fs_call* call, fs_block* block, const uint8_t* input, int32_t run);
typedef void (*fs_close)(const fs_call* call, fs_block* block, int32_t index, uint8_t* to);
/* Works along the innermost loop. `index` counts the elements of the pixel that came before. */
typedef void (*fs_stretch)(const fs_call* call, const fs_loop* loop, uint8_t* to, const uint8_t* a,
                           const uint8_t* b, int32_t index);

static inline int32_t fs_least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t fs_clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : fs_least(value, high);
}

static inline int32_t fs_element_bytes(int32_t scale) {
    return scale == FS_NONE ? 4 : 1;
}

static inline uint8_t* fs_pixel(const fs_view* view, int32_t row, int32_t column) {
    return view->base + (row % view->ring_rows * view->row_bytes) +
           ((column - view->first_column) * view->pixel_bytes);
}

/* fitscope_walks.c: the orders in which kernels visit their operands. */
fs_loop fs_seek(const fs_loop* loops, int32_t count, int32_t turn);
int32_t fs_turns(const fs_loop* loops, int32_t count);
void fs_slide(const fs_call* call, fs_tap tap, fs_close close);
void fs_each(const fs_call* call, fs_stretch stretch);
void fs_reduce(const fs_call* call, fs_tap tap, fs_close close);
void fs_gather(const fs_call* call, fs_tap tap);
void fs_conclude(const fs_call* call, fs_close close);
int32_t fs_divisor(const fs_call* call, const fs_block* block);
int32_t fs_tap_weight(const fs_call* call, int32_t side, int32_t place, int32_t tap);
void fs_move(const fs_call* call);

/* fitscope_int8.c */
int32_t fs_high_product(int32_t a, int32_t b);
int32_t fs_shift_rounded(int32_t value, int32_t bits);
int32_t fs_scale_twice(int32_t value, int32_t mantissa, int32_t shift);
void fs_convolve_int8(const fs_call* call);
void fs_depthwise_int8(const fs_call* call);
void fs_pool_int8(const fs_call* call);
void fs_interpolate_int8(const fs_call* call);
void fs_reduce_int8(const fs_call* call);
void fs_gather_int8(const fs_call* call);
void fs_conclude_int8(const fs_call* call);
void fs_binary_int8(const fs_call* call);
void fs_softmax_int8(const fs_call* call);

/* fitscope_float.c. These also read and write int8. */
float fs_apply(int32_t function, float x, float a, float b);
int32_t fs_quantize(float value, float scale, int32_t zero, int32_t rounds_away);
void fs_finish_in_float(const fs_call* call, const int32_t* sums, int32_t count, int32_t channel,
                        int32_t index, uint8_t* to);
void fs_convolve_float(const fs_call* call);
void fs_depthwise_float(const fs_call* call);
void fs_pool_float(const fs_call* call);
void fs_interpolate_float(const fs_call* call);
void fs_reduce_float(const fs_call* call);
void fs_gather_float(const fs_call* call);
void fs_conclude_float(const fs_call* call);
void fs_binary_float(const fs_call* call);
void fs_softmax_float(const fs_call* call);
void fs_map_float(const fs_call* call);

#ifdef __cplusplus
}
#endif

#endif
