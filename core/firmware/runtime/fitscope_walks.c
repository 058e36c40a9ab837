/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* The orders in which kernels visit their operands, whatever the arithmetic. */
#include <string.h>

#include "fitscope_kernels.h"

typedef union {
    int32_t whole[FS_BLOCK];
    float real[FS_BLOCK];
} fs_sums;

/* The input row or column under one tap of an output's window, or FS_NONE in the padding. */
static inline int32_t source_of(const fs_model* model, const fs_side* side, int32_t place,
                                int32_t tap) {
    int32_t source = (place * side->stride) + (tap * side->dilation) - side->pad;
    if (side->table != FS_NONE) {
        return model->words[side->table + (3 * place) + tap];
    }
    if (side->spreads) {
        source = place + side->pad - (tap * side->dilation);
        source = source % side->stride == 0 ? source / side->stride : FS_NONE;
    }
    return source >= 0 && source < side->length ? source : FS_NONE;
}

int32_t fs_turns(const fs_loop* loops, int32_t count) {
    int32_t turns = 1;
    while (count-- > 0) {
        turns *= loops[count].count;
    }
    return turns;
}

fs_loop fs_seek(const fs_loop* loops, int32_t count, int32_t turn) {
    fs_loop at = {0, 0, 0, 0};
    while (count-- > 0) {
        const int32_t position = turn % loops[count].count;
        turn /= loops[count].count;
        at.out += position * loops[count].out;
        at.a += position * loops[count].a;
        at.b += position * loops[count].b;
    }
    return at;
}

static void sum_window(const fs_call* call, fs_block* block, int32_t offset, fs_tap tap) {
    const fs_kernel* kernel = call->kernel;
    const fs_side* rows = &call->model->sides[kernel->rows];
    const fs_side* columns = &call->model->sides[kernel->columns];
    /* A plain convolution's taps along a row lie together, in the input and in the filter. */
    const int joins = kernel->inputs > 0 && columns->dilation == 1 && !columns->spreads &&
                      call->a.pixel_bytes == kernel->inputs * fs_element_bytes(kernel->a_scale);
    block->taps = 0;
    for (block->tap_row = 0; block->tap_row < rows->kernel; ++block->tap_row) {
        const int32_t row = source_of(call->model, rows, block->row, block->tap_row);
        const uint8_t* line;
        if (row == FS_NONE) {
            continue;
        }
        line = fs_pixel(&call->a, row, call->a.first_column) + offset;
        for (block->tap_column = 0; block->tap_column < columns->kernel; ++block->tap_column) {
            const int32_t column =
                source_of(call->model, columns, block->column, block->tap_column);
            if (column != FS_NONE) {
                const int32_t run =
                    joins ? fs_least(columns->kernel - block->tap_column, columns->length - column)
                          : 1;
                tap(call, block, line + ((column - call->a.first_column) * call->a.pixel_bytes),
                    run);
                block->taps += run;
                block->tap_column += run - 1;
            }
        }
    }
}

static void slide_pixel(const fs_call* call, fs_block* block, fs_tap tap, fs_close close) {
    const fs_kernel* kernel = call->kernel;
    const int32_t group_outputs = kernel->outputs / kernel->groups;
    uint8_t* pixel = fs_pixel(&call->out, block->row, block->column);
    for (int32_t part = 0; part < kernel->repeats * kernel->groups; ++part) {
        for (int32_t first = 0; first < group_outputs; first += FS_BLOCK) {
            const int32_t index = (part * group_outputs) + first;
            const int32_t input = kernel->inputs > 0 ? part * kernel->inputs : index;
            block->count = fs_least(FS_BLOCK, group_outputs - first);
            block->channel = index % kernel->outputs;
            memset(block->sums, 0, sizeof(fs_sums));
            sum_window(call, block, input * fs_element_bytes(kernel->a_scale), tap);
            close(call, block, index, pixel + (index * fs_element_bytes(kernel->scale)));
        }
    }
}

void fs_slide(const fs_call* call, fs_tap tap, fs_close close) {
    fs_sums sums;
    fs_block block;
    block.sums = &sums;
    for (block.row = call->rows.begin; block.row < call->rows.end; ++block.row) {
        for (block.column = call->columns.begin; block.column < call->columns.end; ++block.column) {
            slide_pixel(call, &block, tap, close);
        }
    }
}

static int32_t padded_taps(const fs_side* side, int32_t place) {
    return fs_least(side->kernel,
                    side->length + side->pad_after + side->pad - (place * side->stride));
}

int32_t fs_divisor(const fs_call* call, const fs_block* block) {
    const fs_kernel* kernel = call->kernel;
    if (kernel->divisor == FS_PADDED_TAPS) {
        return padded_taps(&call->model->sides[kernel->rows], block->row) *
               padded_taps(&call->model->sides[kernel->columns], block->column);
    }
    return kernel->divisor == FS_TAPS ? block->taps + (block->taps == 0) : kernel->divisor;
}

int32_t fs_tap_weight(const fs_call* call, int32_t side, int32_t place, int32_t tap) {
    const fs_side* read = &call->model->sides[side];
    const int32_t second = call->model->words[read->table + (3 * place) + 2];
    return tap ? second : read->unit - second;
}

static int32_t mapped(const fs_call* call, int32_t side, int32_t place) {
    return side == FS_NONE ? place : source_of(call->model, &call->model->sides[side], place, 0);
}

/* Pixels whose source lies outside the input are left as they are. */
void fs_each(const fs_call* call, fs_stretch stretch) {
    const fs_kernel* kernel = call->kernel;
    const fs_loop* loops = &call->model->loops[kernel->loops];
    const fs_loop* inner = &loops[kernel->outer_loops];
    const int32_t turns = fs_turns(loops, kernel->outer_loops);
    for (int32_t row = call->rows.begin; row < call->rows.end; ++row) {
        const int32_t from_row = mapped(call, kernel->rows, row);
        for (int32_t column = call->columns.begin;
             column < call->columns.end && from_row != FS_NONE; ++column) {
            const int32_t from_column = mapped(call, kernel->columns, column);
            for (int32_t turn = 0; turn < turns && from_column != FS_NONE; ++turn) {
                const fs_loop at = fs_seek(loops, kernel->outer_loops, turn);
                stretch(call, inner, fs_pixel(&call->out, row, column) + at.out,
                        fs_pixel(&call->a, from_row, from_column) + at.a,
                        fs_pixel(&call->b, from_row, from_column) + at.b, turn * inner->count);
            }
        }
    }
}

/* Over the inner loops, within each pixel. */
void fs_reduce(const fs_call* call, fs_tap tap, fs_close close) {
    const fs_kernel* kernel = call->kernel;
    const fs_loop* outer = &call->model->loops[kernel->loops];
    const fs_loop* inner = &outer[kernel->outer_loops];
    const int32_t results = fs_turns(outer, kernel->outer_loops);
    const int32_t taps = fs_turns(inner, kernel->inner_loops);
    fs_sums sum;
    fs_block block = {NULL, 1, 0, 0, 0, 0, 0, 0};
    block.sums = &sum;
    for (block.row = call->rows.begin; block.row < call->rows.end; ++block.row) {
        for (block.column = call->columns.begin; block.column < call->columns.end; ++block.column) {
            for (int32_t result = 0; result < results; ++result) {
                const fs_loop at = fs_seek(outer, kernel->outer_loops, result);
                const uint8_t* input = fs_pixel(&call->a, block.row, block.column) + at.a;
                for (block.taps = 0; block.taps < taps; ++block.taps) {
                    tap(call, &block, input + fs_seek(inner, kernel->inner_loops, block.taps).a, 1);
                }
                close(call, &block, result, fs_pixel(&call->out, block.row, block.column) + at.out);
            }
        }
    }
}

/* Adds a tile to the accumulators of a reduction over all pixels. The corner pixel comes first. */
void fs_gather(const fs_call* call, fs_tap tap) {
    fs_block block = {NULL, 0, 0, 0, 0, 0, 0, 0};
    block.sums = call->out.base;
    block.count = call->kernel->outputs;
    for (int32_t row = call->rows.begin; row < call->rows.end; ++row) {
        for (int32_t column = call->columns.begin; column < call->columns.end; ++column) {
            block.taps = row + column;
            tap(call, &block, fs_pixel(&call->a, row, column), 1);
        }
    }
}

void fs_conclude(const fs_call* call, fs_close close) {
    const fs_kernel* kernel = call->kernel;
    fs_block block = {NULL, 0, 0, 0, 0, 0, 0, 0};
    for (int32_t index = 0; index < kernel->outputs; index += FS_BLOCK) {
        block.sums = call->a.base + (4 * index);
        block.count = fs_least(FS_BLOCK, kernel->outputs - index);
        close(call, &block, index, call->out.base + (index * fs_element_bytes(kernel->scale)));
    }
}

static void move_stretch(const fs_call* call, const fs_loop* loop, uint8_t* to, const uint8_t* a,
                         const uint8_t* b, int32_t index) {
    const int32_t count = loop->count;
    const int32_t stride = loop->a;
    (void)b;
    (void)index;
    if (call->kernel->table != FS_NONE) {
        const int8_t* table = call->model->bytes + call->kernel->table;
        for (int32_t at = 0; at < count; ++at) {
            to[at] = (uint8_t)table[a[at * stride] ^ 0x80];
        }
    } else if (stride == loop->out) {
        memmove(to, a, (size_t)count * (size_t)stride);
    } else {
        for (int32_t at = 0; at < count; ++at) {
            memmove(to + (at * loop->out), a + (at * stride), (size_t)loop->out);
        }
    }
}

/* Copies, through a table of 256 bytes if there is one. */
void fs_move(const fs_call* call) {
    fs_each(call, move_stretch);
}
