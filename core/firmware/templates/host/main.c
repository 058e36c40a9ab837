/* SPDX-License-Identifier: 0BSD
 * Copyright 2026 The fitscope authors. You may use, copy, modify and distribute this file for any
 * purpose, with or without fee. It comes without any warranty. */

/* Runs the model once on this computer, in pools of exactly the planned size. It reads each input's
 * bytes from standard input and writes each output's to standard output, all in the axis order and
 * type that the model's file declares. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

typedef struct {
    uint8_t* rows;
    size_t row_bytes;
} stream;

static void fail(const char* reason) {
    (void)fprintf(stderr, "%s\n", reason);
    exit(2);
}

static void* allocate(int32_t bytes) {
    void* block = bytes > 0 ? malloc((size_t)bytes) : NULL;
    if (bytes > 0 && block == NULL) {
        fail("There is not enough memory.");
    }
    return block;
}

static void read_row(void* context, int32_t row, void* to) {
    const stream* input = (const stream*)context;
    memcpy(to, input->rows + ((size_t)row * input->row_bytes), input->row_bytes);
}

int main(void) {
    const fs_model* model = &model_tables;
    stream streamed = {NULL, MODEL_STREAM_ROW_BYTES};
    fs_host host = {0};
    host.fast = allocate(MODEL_FAST_BYTES);
    host.slow = allocate(MODEL_SLOW_BYTES);
    host.context = &streamed;
    host.read_row = read_row;
    for (int index = 0; index < model->input_count; ++index) {
        const fs_end* end = &model->ends[index];
        void* data = allocate(end->file_bytes);
        if (fread(data, (size_t)end->file_bytes, 1, stdin) != 1) {
            fail("Standard input ends before the model's inputs do.");
        }
        if (end->pool == FS_STREAMED) {
            streamed.rows = (uint8_t*)allocate(end->bytes);
            fs_encode(model, end, data, streamed.rows);
        }
        model_set_input(&host, index, data);
        free(data);
    }
    if (model_run(&host) != FS_DONE) {
        fail("The model did not run. Does malloc align to 16 bytes here?");
    }
    for (int index = 0; index < model->output_count; ++index) {
        const int32_t bytes = model->ends[model->input_count + index].file_bytes;
        void* data = allocate(bytes);
        model_get_output(&host, index, data);
        if (fwrite(data, (size_t)bytes, 1, stdout) != 1 || fflush(stdout) != 0) {
            fail("Standard output cannot be written.");
        }
        free(data);
    }
    free(streamed.rows);
    free(host.slow);
    free(host.fast);
    return 0;
}
