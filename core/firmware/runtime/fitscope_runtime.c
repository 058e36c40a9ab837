/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* Walks the stages: strips, then steps, then tasks. */
#include <string.h>

#include "fitscope_kernels.h"

static int32_t rows_done(const fs_schedule* schedule, int32_t step) {
    return fs_clamp(
        (((step * schedule->rate) + schedule->phase) / schedule->period) + schedule->lead, 0,
        schedule->length);
}

static fs_range range_at(const fs_model* model, int32_t index, int32_t step) {
    const fs_schedule* schedule = &model->schedules[index];
    fs_range range;
    if (schedule->table == FS_NONE) {
        range.begin = rows_done(schedule, step);
        range.end = rows_done(schedule, step + 1);
    } else {
        range.begin = model->ranges[schedule->table + (2 * step)];
        range.end = model->ranges[schedule->table + (2 * step) + 1];
    }
    return range;
}

static void aim(fs_view* view, const fs_model* model, const fs_host* host, int32_t index,
                int32_t strip) {
    const fs_operand* operand = &model->operands[index];
    /* A constant is only ever read. */
    const void* pools[] = {host->fast, host->slow, model->bytes, model->floats};
    view->base = (uint8_t*)pools[operand->pool] + operand->offset;
    view->ring_rows = operand->ring_rows;
    view->row_bytes = operand->row_bytes;
    view->pixel_bytes = operand->pixel_bytes;
    view->first_column =
        operand->columns == FS_NONE ? 0 : range_at(model, operand->columns, strip).begin;
}

static void copy_rows(const fs_call* call, const fs_host* host, const fs_task* task) {
    const fs_operand* home = &call->model->operands[task->operands[1]];
    const uint32_t bytes =
        (uint32_t)((call->columns.end - call->columns.begin) * home->pixel_bytes);
    for (int32_t row = call->rows.begin; row < call->rows.end; ++row) {
        uint8_t* tile = fs_pixel(&call->out, row, call->columns.begin);
        const uint32_t offset = (uint32_t)(home->offset + (row * home->row_bytes) +
                                           (call->columns.begin * home->pixel_bytes));
        if (task->action == FS_LOAD && host->load) {
            host->load(host->context, tile, offset, bytes);
        } else if (task->action == FS_LOAD) {
            memcpy(tile, (uint8_t*)host->slow + offset, bytes);
        } else if (host->store) {
            host->store(host->context, offset, tile, bytes);
        } else {
            memcpy((uint8_t*)host->slow + offset, tile, bytes);
        }
    }
}

static fs_status perform(const fs_model* model, const fs_host* host, const fs_event* event) {
    const fs_task* task = &model->tasks[event->task];
    fs_call call;
    call.model = model;
    call.rows = event->rows;
    call.columns = event->columns;
    aim(&call.out, model, host, task->operands[0], event->strip);
    if (task->action == FS_RUN) {
        call.kernel = &model->kernels[task->kernel];
        aim(&call.a, model, host, task->operands[1], event->strip);
        aim(&call.b, model, host, task->operands[2], event->strip);
        model->routines[call.kernel->routine](&call);
    } else if (task->action != FS_READ_ROWS) {
        copy_rows(&call, host, task);
    } else if (host->read_row) {
        for (int32_t row = call.rows.begin; row < call.rows.end; ++row) {
            host->read_row(host->context, row, fs_pixel(&call.out, row, 0));
        }
    } else {
        return FS_BAD_HOST;
    }
    return FS_DONE;
}

static fs_status run_tasks(const fs_model* model, const fs_host* host, fs_range tasks,
                           int32_t strip, int32_t step) {
    fs_event event;
    fs_status status = FS_DONE;
    event.strip = strip;
    event.step = step;
    for (event.task = tasks.begin; event.task < tasks.end && status == FS_DONE; ++event.task) {
        const fs_task* task = &model->tasks[event.task];
        fs_wish wish = FS_GO;
        event.op = task->op;
        event.rows = range_at(model, task->rows, step);
        event.columns = range_at(model, task->columns, strip);
        if (event.rows.begin >= event.rows.end || event.columns.begin >= event.columns.end) {
            continue;
        }
        if (host->watch) {
            wish = host->watch(host->context, &event);
        }
        if (wish != FS_SKIP) {
            status = wish == FS_STOP ? FS_STOPPED : perform(model, host, &event);
        }
    }
    return status;
}

fs_status fs_run_stage(const fs_model* model, const fs_host* host, int32_t index) {
    const fs_stage* stage = &model->stages[index];
    const int32_t end = stage->first_task + stage->tasks;
    const fs_range repeated = {stage->first_task, end - stage->final_tasks};
    const fs_range final = {repeated.end, end};
    for (int32_t strip = 0; strip < stage->strips; ++strip) {
        for (int32_t step = 0; step < stage->steps; ++step) {
            const fs_status status = run_tasks(model, host, repeated, strip, step);
            if (status != FS_DONE) {
                return status;
            }
        }
    }
    return run_tasks(model, host, final, 0, 0);
}

static int is_usable(const void* pool, int32_t bytes) {
    return bytes == 0 || (pool != NULL && (uintptr_t)pool % 16 == 0);
}

fs_status fs_run(const fs_model* model, const fs_host* host) {
    const int timed = host->clock != NULL && host->ticks != NULL;
    const uint32_t start = timed ? host->clock(host->context) : 0;
    /* Without a fast pool the kernels work in the slow one, which must then be addressable. */
    const int copies_itself = host->load != NULL && host->store != NULL && model->fast_bytes > 0;
    fs_status status = FS_DONE;
    if (model->version != FS_TABLE_VERSION) {
        return FS_BAD_VERSION;
    }
    if (!is_usable(host->fast, model->fast_bytes) ||
        !(copies_itself || is_usable(host->slow, model->slow_bytes))) {
        return FS_BAD_HOST;
    }
    for (int32_t index = 0; index < model->stage_count && status == FS_DONE; ++index) {
        status = fs_run_stage(model, host, index);
    }
    if (timed) {
        *host->ticks = host->clock(host->context) - start;
    }
    return status;
}

void* fs_place(const fs_host* host, const fs_end* end) {
    uint8_t* pool = (uint8_t*)(end->pool == FS_FAST ? host->fast : host->slow);
    return pool != NULL && (end->pool == FS_FAST || end->pool == FS_SLOW) ? pool + end->offset
                                                                          : NULL;
}
