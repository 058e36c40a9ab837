/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* The float32 kernels. Each can also read and write int8, for a model that is only partly
 * quantized. */
#include <math.h>

#include "fitscope_kernels.h"

static float bounded(float value, float low, float high) {
    if (value < low) {
        return low;
    }
    return value > high ? high : value;
}

int32_t fs_quantize(float value, float scale, int32_t zero, int32_t rounds_away) {
    const float steps = value / scale;
    const float level = (rounds_away ? roundf(steps) : nearbyintf(steps)) + (float)zero;
    return level > INT8_MIN ? (int32_t)bounded(level, INT8_MIN, INT8_MAX) : INT8_MIN;
}

static float sigmoid(float x) {
    return 1 / (1 + expf(-x));
}

static float softplus(float x) {
    return fmaxf(x, 0) + log1pf(expf(-fabsf(x)));
}

float fs_apply(int32_t function, float x, float a, float b) {
    switch (function) {
        case FS_AFFINE:
            return (x * a) + b;
        case FS_CLAMP:
            return bounded(x, a, b);
        case FS_LEAKY:
            return x < 0 ? x * a : x;
        case FS_ROUND_TRIP:
            return ((float)fs_quantize(x, a, (int32_t)b, 0) - b) * a;
        case FS_SIGMOID:
            return sigmoid(x);
        case FS_TANH:
            return tanhf(x);
        case FS_HARD_SIGMOID:
            return bounded((x * a) + b, 0, 1);
        case FS_HARD_SWISH:
            return x * bounded((x / 6) + 0.5F, 0, 1);
        case FS_SWISH:
            return x * sigmoid(x * a);
        case FS_ELU:
            return b * (x < 0 ? a * expm1f(x) : x);
        case FS_GELU:
            return x * (1 + erff(x * 0.70710678F)) / 2;
        case FS_GELU_TANH:
            return x * (1 + tanhf(0.79788456F * (x + (0.044715F * x * x * x)))) / 2;
        case FS_SOFTPLUS:
            return softplus(x);
        case FS_MISH:
            return x * tanhf(softplus(x));
        case FS_ERF:
            return erff(x);
        case FS_ABS:
            return fabsf(x);
        case FS_EXP:
            return expf(x);
        case FS_LOG:
            return logf(x);
        case FS_SQRT:
            return sqrtf(x);
        case FS_RSQRT:
            return 1 / sqrtf(x);
        case FS_SQUARE:
            return x * x;
        default:
            return a / x;
    }
}

static float element(const fs_call* call, const uint8_t* from, int32_t scale, int32_t zero) {
    return scale == FS_NONE ? *(const float*)(const void*)from
                            : (float)((int8_t)*from - zero) * call->model->floats[scale];
}

static float input_at(const fs_call* call, const uint8_t* from, int32_t index) {
    const fs_kernel* kernel = call->kernel;
    return element(call, from + (index * fs_element_bytes(kernel->a_scale)), kernel->a_scale,
                   kernel->a_zero);
}

/* Takes a value through the kernel's steps, and stores it. */
static void put(const fs_call* call, float value, int32_t index, uint8_t* to) {
    const fs_kernel* kernel = call->kernel;
    for (int32_t at = 0; at < kernel->step_count; ++at) {
        const fs_step* step = &call->model->steps[kernel->steps + at];
        const float* pair = call->model->floats + step->parameters + (2 * (index % step->period));
        value = fs_apply(step->function, value, pair[0], pair[1]);
    }
    if (kernel->scale == FS_NONE) {
        *(float*)(void*)to = value;
    } else {
        *to = (uint8_t)fs_quantize(value, call->model->floats[kernel->scale], kernel->zero,
                                   kernel->rounds_twice);
    }
}

void fs_finish_in_float(const fs_call* call, const int32_t* sums, int32_t count, int32_t channel,
                        int32_t index, uint8_t* to) {
    const fs_kernel* kernel = call->kernel;
    for (int32_t at = 0; at < count; ++at) {
        const float factor =
            call->model->floats[kernel->multipliers + ((channel + at) * kernel->per_channel)];
        put(call, (float)sums[at] * factor, index + at,
            to + (at * fs_element_bytes(kernel->scale)));
    }
}

static void close_sums(const fs_call* call, fs_block* block, int32_t index, uint8_t* to) {
    const fs_kernel* kernel = call->kernel;
    const float divisor = (float)fs_divisor(call, block);
    for (int32_t at = 0; at < block->count; ++at) {
        const float bias =
            kernel->bias == FS_NONE ? 0 : call->model->floats[kernel->bias + block->channel + at];
        put(call, (((float*)block->sums)[at] / divisor) + bias, index + at,
            to + (at * fs_element_bytes(kernel->scale)));
    }
}

/* Four filters share each load of the input. */
static void add_four_products(float* sums, const float* input, const float* filter,
                              int32_t filter_size, int32_t length) {
    float sum0 = sums[0];
    float sum1 = sums[1];
    float sum2 = sums[2];
    float sum3 = sums[3];
    for (int32_t at = 0; at < length; ++at) {
        sum0 += input[at] * filter[at];
        sum1 += input[at] * filter[at + filter_size];
        sum2 += input[at] * filter[at + (2 * filter_size)];
        sum3 += input[at] * filter[at + (3 * filter_size)];
    }
    sums[0] = sum0;
    sums[1] = sum1;
    sums[2] = sum2;
    sums[3] = sum3;
}

/* The filter is stored by outputs, rows, columns and inputs. */
static void tap_filters(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    const fs_kernel* kernel = call->kernel;
    const int32_t width = call->model->sides[kernel->columns].kernel;
    const int32_t size = call->model->sides[kernel->rows].kernel * width * kernel->inputs;
    const int32_t length = run * kernel->inputs;
    const float* filters = call->model->floats + kernel->weights + (block->channel * size) +
                           (((block->tap_row * width) + block->tap_column) * kernel->inputs);
    float* sums = (float*)block->sums;
    int32_t output = 0;
    for (; output + 4 <= block->count && kernel->a_scale == FS_NONE; output += 4) {
        add_four_products(sums + output, (const float*)(const void*)pixel,
                          filters + (output * size), size, length);
    }
    for (; output < block->count; ++output) {
        for (int32_t at = 0; at < length; ++at) {
            sums[output] += input_at(call, pixel, at) * filters[(output * size) + at];
        }
    }
}

void fs_convolve_float(const fs_call* call) {
    fs_slide(call, tap_filters, close_sums);
}

/* The filter is stored by rows, columns and channels. */
static void tap_depthwise(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    const fs_kernel* kernel = call->kernel;
    const int32_t tap =
        (block->tap_row * call->model->sides[kernel->columns].kernel) + block->tap_column;
    const float* filter =
        call->model->floats + kernel->weights + (tap * kernel->outputs) + block->channel;
    (void)run;
    for (int32_t at = 0; at < block->count; ++at) {
        ((float*)block->sums)[at] += input_at(call, pixel, at) * filter[at];
    }
}

void fs_depthwise_float(const fs_call* call) {
    fs_slide(call, tap_depthwise, close_sums);
}

static float combine(int32_t function, float a, float b) {
    switch (function) {
        case FS_ADD:
            return a + b;
        case FS_SUB:
            return a - b;
        case FS_MUL:
            return a * b;
        case FS_DIV:
            return a / b;
        case FS_MAX:
            return a > b ? a : b;
        case FS_MIN:
            return a < b ? a : b;
        default:
            return a < 0 ? a * b : a;
    }
}

static void tap_pool(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    float* sums = (float*)block->sums;
    (void)run;
    for (int32_t at = 0; at < block->count; ++at) {
        const float value = input_at(call, pixel, at);
        sums[at] = block->taps == 0 ? value : combine(call->kernel->function, sums[at], value);
    }
}

void fs_pool_float(const fs_call* call) {
    fs_slide(call, tap_pool, close_sums);
}

void fs_reduce_float(const fs_call* call) {
    fs_reduce(call, tap_pool, close_sums);
}

void fs_gather_float(const fs_call* call) {
    fs_gather(call, tap_pool);
}

void fs_conclude_float(const fs_call* call) {
    fs_conclude(call, close_sums);
}

static float share_of(const fs_call* call, int32_t side, int32_t place, int32_t tap) {
    return (float)fs_tap_weight(call, side, place, tap) / (float)call->model->sides[side].unit;
}

static void tap_corner(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    const float weight = share_of(call, call->kernel->rows, block->row, block->tap_row) *
                         share_of(call, call->kernel->columns, block->column, block->tap_column);
    (void)run;
    for (int32_t at = 0; at < block->count; ++at) {
        ((float*)block->sums)[at] += input_at(call, pixel, at) * weight;
    }
}

void fs_interpolate_float(const fs_call* call) {
    fs_slide(call, tap_corner, close_sums);
}

static void binary_stretch(const fs_call* call, const fs_loop* loop, uint8_t* to, const uint8_t* a,
                           const uint8_t* b, int32_t index) {
    const fs_kernel* kernel = call->kernel;
    for (int32_t at = 0; at < loop->count; ++at) {
        const float value =
            combine(kernel->function, input_at(call, a + (at * loop->a), 0),
                    element(call, b + (at * loop->b), kernel->b_scale, kernel->b_zero));
        put(call, value, index + at, to + (at * loop->out));
    }
}

void fs_binary_float(const fs_call* call) {
    fs_each(call, binary_stretch);
}

static void map_stretch(const fs_call* call, const fs_loop* loop, uint8_t* to, const uint8_t* a,
                        const uint8_t* b, int32_t index) {
    (void)b;
    for (int32_t at = 0; at < loop->count; ++at) {
        put(call, input_at(call, a + (at * loop->a), 0), index + at, to + (at * loop->out));
    }
}

void fs_map_float(const fs_call* call) {
    fs_each(call, map_stretch);
}

/* `table` points to the factor in front of the exponential. */
static void softmax_stretch(const fs_call* call, const fs_loop* loop, uint8_t* to, const uint8_t* a,
                            const uint8_t* b, int32_t index) {
    const float beta = call->model->floats[call->kernel->table];
    float largest = input_at(call, a, 0);
    float sum = 0;
    (void)b;
    for (int32_t at = 1; at < loop->count; ++at) {
        largest = fmaxf(largest, input_at(call, a + (at * loop->a), 0));
    }
    for (int32_t at = 0; at < loop->count; ++at) {
        sum += expf((input_at(call, a + (at * loop->a), 0) - largest) * beta);
    }
    for (int32_t at = 0; at < loop->count; ++at) {
        put(call, expf((input_at(call, a + (at * loop->a), 0) - largest) * beta) / sum, index,
            to + (at * loop->out));
    }
}

void fs_softmax_float(const fs_call* call) {
    fs_each(call, softmax_stretch);
}
