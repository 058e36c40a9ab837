/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* Executes a plan from constant tables. It has no heap and no writable globals: the caller owns
 * both pools. It needs C99, and a right shift that keeps the sign.
 *
 * A tensor is stored by rows, then columns, then its other axes. Those others make up a pixel. */
#ifndef FITSCOPE_RUNTIME_H
#define FITSCOPE_RUNTIME_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Tables are refused by a runtime with another number. */
#define FS_TABLE_VERSION 1
#define FS_NONE (-1)

typedef enum { FS_DONE, FS_STOPPED, FS_BAD_HOST, FS_BAD_VERSION } fs_status;
typedef enum { FS_GO, FS_SKIP, FS_STOP } fs_wish;

typedef struct {
    int32_t begin, end;
} fs_range;

/* A task that is about to run. */
typedef struct {
    int32_t task, op, strip, step;
    fs_range rows, columns;
} fs_event;

/* What the application provides. Leave out, as zero, whatever it does not need. */
typedef struct {
    void* fast; /* Both pools are aligned to 16 bytes. */
    void* slow;
    void* context; /* It is handed to each function below. */
    /* Copies from and to the slow pool, as by DMA, complete when they return. Without them the
     * runtime uses memcpy on `slow`. */
    void (*load)(void* context, void* to, uint32_t slow_offset, uint32_t bytes);
    void (*store)(void* context, uint32_t slow_offset, const void* from, uint32_t bytes);
    /* For a streamed input. It is asked for each row once, from the top. */
    void (*read_row)(void* context, int32_t row, void* to);
    /* With both of these, *ticks is set to how long the inference took. */
    uint32_t (*clock)(void* context);
    uint32_t* ticks;
    /* Called before each task: to profile, to feed a watchdog, or to stop. */
    fs_wish (*watch)(void* context, const fs_event* event);
} fs_host;

/* The tables. Their fields are sizes, or indices into other tables, or FS_NONE. */

enum { FS_FAST, FS_SLOW, FS_BYTES, FS_FLOATS, FS_STREAMED };
enum { FS_RUN, FS_LOAD, FS_STORE, FS_READ_ROWS };

/* Its tasks run at each step down each strip. Its last `final_tasks` run once, after those. */
typedef struct {
    int32_t first_task, tasks, final_tasks, strips, steps;
} fs_stage;

/* A copy has the operands tile and home. A kernel has its result, then one or two inputs. */
typedef struct {
    int32_t action, op, kernel, rows, columns, operands[3];
} fs_task;

/* The rows or columns of each step: pairs in `ranges` from `table` on, or else those that are new
 * since the step before. Ahead of step n, (n * rate + phase) / period + lead are done. */
typedef struct {
    int32_t table, rate, phase, period, lead, length;
} fs_schedule;

/* Rows wrap in a ring. Columns count from the first that the schedule `columns` gives the strip. */
typedef struct {
    int32_t pool, offset, ring_rows, row_bytes, pixel_bytes, columns;
} fs_operand;

/* How a kernel's rows or columns read those of its input. With a table, `words` holds for each
 * output its two sources, and the second's weight out of `unit`. */
typedef struct {
    int32_t length, kernel, stride, dilation, pad, pad_after, spreads, table, unit;
} fs_side;

/* One of the nested loops within a pixel, with each operand's stride in bytes. */
typedef struct {
    int32_t count, out, a, b;
} fs_loop;

enum { FS_ADD, FS_SUB, FS_MUL, FS_DIV, FS_MAX, FS_MIN, FS_PRELU };
/* Divisors that follow from the window: its taps inside the input, or inside the padding. */
enum { FS_TAPS = 0, FS_PADDED_TAPS = -1 };

/* A scale is an index into `floats`, or FS_NONE for float32 data. */
typedef struct {
    int32_t routine, function;
    int32_t rows, columns; /* Sides. */
    int32_t loops, outer_loops, inner_loops;
    int32_t outputs, inputs, groups,
        repeats; /* `inputs` is a group's, or 0 if channels stay apart. */
    int32_t weights, bias, table;
    int32_t gain, divisor;
    int32_t a_scale, a_zero, b_scale, b_zero, scale, zero;
    /* Sums become results through mantissas and shifts in `words`, and a clamp. Where there are
     * float steps, or the result is float, they go through factors in `floats` instead. */
    int32_t multipliers, per_channel, rounds_twice, low, high, steps, step_count;
} fs_kernel;

enum {
    FS_AFFINE,
    FS_CLAMP,
    FS_LEAKY,
    FS_ROUND_TRIP,
    FS_SIGMOID,
    FS_TANH,
    FS_HARD_SIGMOID,
    FS_HARD_SWISH,
    FS_SWISH,
    FS_ELU,
    FS_GELU,
    FS_GELU_TANH,
    FS_SOFTPLUS,
    FS_MISH,
    FS_ERF,
    FS_ABS,
    FS_EXP,
    FS_LOG,
    FS_SQRT,
    FS_RSQRT,
    FS_SQUARE,
    FS_RECIPROCAL
};

/* A function of one float. Its two parameters are pairs in `floats`, which repeat along a pixel. */
typedef struct {
    int32_t function, parameters, period;
} fs_step;

enum { FS_FLOAT32, FS_INT8, FS_UINT8 };

/* An input or output. Its loops lead from the file's order (`a`) to the stored one (`out`). */
typedef struct {
    int32_t pool, offset, bytes, file_type, file_bytes, scale, zero, rounds_away, loops, loop_count;
} fs_end;

struct fs_call;
typedef void (*fs_routine)(const struct fs_call* call);
typedef void (*fs_finisher)(const struct fs_call* call, const int32_t* sums, int32_t count,
                            int32_t channel, int32_t index, uint8_t* to);

typedef struct {
    int32_t version, fast_bytes, slow_bytes, stage_count, input_count, output_count;
    const fs_stage* stages;
    const fs_task* tasks;
    const fs_schedule* schedules;
    const uint16_t* ranges;
    const fs_operand* operands;
    const fs_kernel* kernels;
    const fs_side* sides;
    const fs_loop* loops;
    const fs_step* steps;
    const fs_end* ends; /* The inputs, then the outputs. */
    const int8_t* bytes;
    const int32_t* words;
    const float* floats;
    /* Only what is named here needs to be linked. */
    const fs_routine* routines;
    fs_finisher finish_in_float;
} fs_model;

/* One inference. It may overwrite its inputs. */
fs_status fs_run(const fs_model* model, const fs_host* host);
fs_status fs_run_stage(const fs_model* model, const fs_host* host, int32_t index);

/* Where an input or output lies. NULL for an input that is streamed, or that nothing reads. */
void* fs_place(const fs_host* host, const fs_end* end);
/* From the axis order and type that the model's file declares to the stored form, and back. */
void fs_encode(const fs_model* model, const fs_end* end, const void* as_in_file, void* stored);
void fs_decode(const fs_model* model, const fs_end* end, const void* stored, void* as_in_file);

#ifdef __cplusplus
}
#endif

#endif
