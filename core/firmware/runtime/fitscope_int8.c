/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* The int8 kernels. They use no floating point, and sum in 32 bits. */
#include "fitscope_kernels.h"

int32_t fs_high_product(int32_t a, int32_t b) {
    return (int32_t)((((int64_t)a * b) + (1 << 30)) >> 31);
}

/* Ties go away from zero. */
int32_t fs_shift_rounded(int32_t value, int32_t bits) {
    const int32_t mask = (int32_t)(((uint32_t)1 << bits) - 1);
    return (value >> bits) + ((value & mask) > (mask >> 1) + (value < 0));
}

/* As TFLite rounds. */
int32_t fs_scale_twice(int32_t value, int32_t mantissa, int32_t shift) {
    return shift > 0 ? fs_high_product((int32_t)((uint32_t)value << shift), mantissa)
                     : fs_shift_rounded(fs_high_product(value, mantissa), -shift);
}

/* As ONNX rounds: ties, which scales that are powers of two make common, go to the even side. A
 * result that no clamp would let pass is cut short. */
static int32_t scale_once(int32_t value, int32_t mantissa, int32_t shift) {
    const int32_t bits = 31 - shift;
    const int64_t product = (int64_t)value * mantissa;
    const int64_t scaled =
        (product + ((int64_t)1 << (bits - 1)) - 1 + ((product >> bits) & 1)) >> bits;
    if (scaled < -512) {
        return -512;
    }
    return scaled > 512 ? 512 : (int32_t)scaled;
}

static void finish(const fs_call* call, const int32_t* sums, int32_t count, int32_t channel,
                   int32_t index, uint8_t* to) {
    const fs_kernel* kernel = call->kernel;
    const int32_t low = kernel->low - kernel->zero;
    const int32_t high = kernel->high - kernel->zero;
    const int32_t zero = kernel->zero;
    const int32_t stride = 2 * kernel->per_channel;
    const int32_t twice = kernel->rounds_twice;
    const int32_t* multiplier;
    if (kernel->step_count > 0 || kernel->scale == FS_NONE) {
        call->model->finish_in_float(call, sums, count, channel, index, to);
        return;
    }
    multiplier = call->model->words + kernel->multipliers + (channel * stride);
    for (int32_t at = 0; at < count; ++at, multiplier += stride) {
        const int32_t value = twice ? fs_scale_twice(sums[at], multiplier[0], multiplier[1])
                                    : scale_once(sums[at], multiplier[0], multiplier[1]);
        to[at] = (uint8_t)(fs_clamp(value, low, high) + zero);
    }
}

static void close_filter(const fs_call* call, fs_block* block, int32_t index, uint8_t* to) {
    int32_t* sums = (int32_t*)block->sums;
    if (call->kernel->bias != FS_NONE) {
        const int32_t* bias = call->model->words + call->kernel->bias + block->channel;
        const int32_t count = block->count;
        for (int32_t at = 0; at < count; ++at) {
            sums[at] = (int32_t)((uint32_t)sums[at] + (uint32_t)bias[at]);
        }
    }
    finish(call, sums, block->count, block->channel, index, to);
}

/* Four filters share each load of the input. */
static void add_four_products(int32_t* sums, const int8_t* input, const int8_t* filter,
                              int32_t filter_size, int32_t length, int32_t zero) {
    const int8_t* second = filter + filter_size;
    const int8_t* third = second + filter_size;
    const int8_t* fourth = third + filter_size;
    int32_t sum0 = sums[0];
    int32_t sum1 = sums[1];
    int32_t sum2 = sums[2];
    int32_t sum3 = sums[3];
    for (int32_t at = 0; at < length; ++at) {
        const int16_t x = (int16_t)(input[at] - zero);
        sum0 += x * filter[at];
        sum1 += x * second[at];
        sum2 += x * third[at];
        sum3 += x * fourth[at];
    }
    sums[0] = sum0;
    sums[1] = sum1;
    sums[2] = sum2;
    sums[3] = sum3;
}

/* The filter is stored by outputs, rows, columns and inputs. `table` lists its zero points, if it
 * has any. */
static void tap_filters(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    const fs_kernel* kernel = call->kernel;
    const int32_t width = call->model->sides[kernel->columns].kernel;
    const int32_t size = call->model->sides[kernel->rows].kernel * width * kernel->inputs;
    const int32_t length = run * kernel->inputs;
    const int8_t* input = (const int8_t*)pixel;
    const int8_t* filters = call->model->bytes + kernel->weights + (block->channel * size) +
                            (((block->tap_row * width) + block->tap_column) * kernel->inputs);
    int32_t* sums = (int32_t*)block->sums;
    int32_t output = 0;
    for (; output + 4 <= block->count; output += 4) {
        add_four_products(sums + output, input, filters + (output * size), size, length,
                          kernel->a_zero);
    }
    for (; output < block->count; ++output) {
        const int8_t* filter = filters + (output * size);
        int32_t sum = sums[output];
        for (int32_t at = 0; at < length; ++at) {
            sum += (int16_t)(input[at] - kernel->a_zero) * filter[at];
        }
        sums[output] = sum;
    }
    if (kernel->table != FS_NONE) {
        int32_t total = 0;
        for (int32_t at = 0; at < length; ++at) {
            total += input[at] - kernel->a_zero;
        }
        for (output = 0; output < block->count; ++output) {
            sums[output] -= total * call->model->bytes[kernel->table + block->channel + output];
        }
    }
}

void fs_convolve_int8(const fs_call* call) {
    fs_slide(call, tap_filters, close_filter);
}

/* The filter is stored by rows, columns and channels. */
static void tap_depthwise(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    const fs_kernel* kernel = call->kernel;
    const int32_t tap =
        (block->tap_row * call->model->sides[kernel->columns].kernel) + block->tap_column;
    const int8_t* filter =
        call->model->bytes + kernel->weights + (tap * kernel->outputs) + block->channel;
    const int8_t* input = (const int8_t*)pixel;
    const int32_t zero = kernel->a_zero;
    const int32_t count = block->count;
    int32_t* restrict sums = (int32_t*)block->sums;
    (void)run;
    for (int32_t at = 0; at < count; ++at) {
        sums[at] += (int16_t)(input[at] - zero) * filter[at];
    }
}

void fs_depthwise_int8(const fs_call* call) {
    fs_slide(call, tap_depthwise, close_filter);
}

static void tap_pool(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    const int8_t* input = (const int8_t*)pixel;
    const int32_t zero = call->kernel->a_zero;
    const int32_t count = block->count;
    const int first = block->taps == 0;
    const int adds = !first && call->kernel->function == FS_ADD;
    int32_t* restrict sums = (int32_t*)block->sums;
    (void)run;
    for (int32_t at = 0; at < count; ++at) {
        const int32_t value = input[at] - zero;
        if (adds) {
            sums[at] += value;
        } else if (first || value > sums[at]) {
            sums[at] = value;
        }
    }
}

/* It divides with ties away from zero. The gain keeps the quotient's fraction. */
static void close_pool(const fs_call* call, fs_block* block, int32_t index, uint8_t* to) {
    const int32_t divisor = fs_divisor(call, block);
    const int32_t gain = call->kernel->gain;
    int32_t* sums = (int32_t*)block->sums;
    for (int32_t at = 0; at < block->count && (divisor != 1 || gain != 1); ++at) {
        sums[at] = ((sums[at] * gain) + (sums[at] > 0 ? divisor / 2 : -(divisor / 2))) / divisor;
    }
    finish(call, sums, block->count, 0, index, to);
}

void fs_pool_int8(const fs_call* call) {
    fs_slide(call, tap_pool, close_pool);
}

void fs_reduce_int8(const fs_call* call) {
    fs_reduce(call, tap_pool, close_pool);
}

void fs_gather_int8(const fs_call* call) {
    fs_gather(call, tap_pool);
}

void fs_conclude_int8(const fs_call* call) {
    fs_conclude(call, close_pool);
}

static void tap_corner(const fs_call* call, fs_block* block, const uint8_t* pixel, int32_t run) {
    const int32_t weight =
        fs_tap_weight(call, call->kernel->rows, block->row, block->tap_row) *
        fs_tap_weight(call, call->kernel->columns, block->column, block->tap_column);
    int32_t* sums = (int32_t*)block->sums;
    (void)run;
    for (int32_t at = 0; at < block->count; ++at) {
        sums[at] += ((int8_t)pixel[at] - call->kernel->a_zero) * weight;
    }
}

void fs_interpolate_int8(const fs_call* call) {
    fs_slide(call, tap_corner, close_pool);
}

/* `scaling` has a mantissa and a shift for each side: of the operands, or of zero for a PRelu. */
static int32_t combine(int32_t function, int32_t a, int32_t b, const int32_t* scaling) {
    if (function == FS_MUL) {
        return a * b;
    }
    if (function == FS_PRELU) {
        return a >= 0 ? fs_scale_twice(a, scaling[0], scaling[1])
                      : fs_scale_twice(a * b, scaling[2], scaling[3]);
    }
    a = fs_scale_twice(a * (1 << 20), scaling[0], scaling[1]);
    b = fs_scale_twice(b * (1 << 20), scaling[2], scaling[3]);
    if (function == FS_ADD || function == FS_SUB) {
        return function == FS_ADD ? a + b : a - b;
    }
    return (a > b) == (function == FS_MAX) ? a : b;
}

static void binary_stretch(const fs_call* call, const fs_loop* loop, uint8_t* to, const uint8_t* a,
                           const uint8_t* b, int32_t index) {
    const fs_kernel* kernel = call->kernel;
    int32_t sums[FS_BLOCK];
    for (int32_t first = 0; first < loop->count; first += FS_BLOCK) {
        const int32_t count = fs_least(FS_BLOCK, loop->count - first);
        for (int32_t at = 0; at < count; ++at) {
            sums[at] = combine(kernel->function, (int8_t)a[(first + at) * loop->a] - kernel->a_zero,
                               (int8_t)b[(first + at) * loop->b] - kernel->b_zero,
                               call->model->words + kernel->table);
        }
        finish(call, sums, count, 0, index + first, to + (first * loop->out));
    }
}

void fs_binary_int8(const fs_call* call) {
    fs_each(call, binary_stretch);
}

/* 1 / (1 + x) for x from 0 to 1, both with 31 bits of fraction: three of Newton's steps. */
static int32_t reciprocal(int32_t x) {
    const int32_t half = (int32_t)(((int64_t)x + INT32_MAX + 1) / 2);
    int32_t guess = 1515870810 + fs_high_product(half, -1010580540); /* 48/17 - 32/17 half */
    for (int turn = 0; turn < 3; ++turn) {
        guess += 4 * fs_high_product(guess, (1 << 29) - fs_high_product(half, guess));
    }
    return guess >= (1 << 30) ? INT32_MAX : 2 * guess;
}

/* `table` has the exponential of each distance below the largest input. The sum keeps 12 whole
 * bits, and the results have 31 - gain bits of fraction. */
static void softmax_stretch(const fs_call* call, const fs_loop* loop, uint8_t* to, const uint8_t* a,
                            const uint8_t* b, int32_t index) {
    const int32_t* exponentials = call->model->words + call->kernel->table;
    int32_t largest = INT8_MIN;
    uint32_t sum = 0;
    int32_t bits = call->kernel->gain + 12;
    int32_t share;
    (void)b;
    for (int32_t at = 0; at < loop->count; ++at) {
        largest = (int8_t)a[at * loop->a] > largest ? (int8_t)a[at * loop->a] : largest;
    }
    for (int32_t at = 0; at < loop->count; ++at) {
        sum += (uint32_t)fs_shift_rounded(exponentials[largest - (int8_t)a[at * loop->a]], 12);
    }
    for (; sum < 0x80000000U; sum <<= 1) {
        --bits;
    }
    share = reciprocal((int32_t)(sum - 0x80000000U));
    for (int32_t at = 0; at < loop->count; ++at) {
        const int32_t part =
            fs_high_product(share, exponentials[largest - (int8_t)a[at * loop->a]]);
        const int32_t result = bits > 31 ? 0 : fs_shift_rounded(part, bits);
        finish(call, &result, 1, 0, index, to + (at * loop->out));
    }
}

void fs_softmax_int8(const fs_call* call) {
    fs_each(call, softmax_stretch);
}
