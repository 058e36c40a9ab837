#include "core/advice/diagnosis/messages.hpp"

// Messages from linking firmware, and from the device.
namespace fitscope::logs {
namespace {

constexpr std::string_view kPlannedTooLarge =
    "The tensors need {0}, and the arena has {1} left after TFLM's own records. Raise "
    "kTensorArenaSize by at least {gap}, or shrink the model. Errors after this one only follow "
    "from it.";

}  // namespace

Tool tflmTool() {
    return {"tflm",
            "TensorFlow Lite Micro",
            "tflm",
            {{.kind = "arena_too_small",
              .pattern = "Failed to resize buffer. Requested: #, available #, missing: #",
              .labels = "Tensors need|Left for them|Missing",
              .heading = "The tensor arena is too small",
              .text = kPlannedTooLarge,
              .counterpart = Counterpart::Planned},
             {.kind = "arena_too_small",
              .pattern = "Arena size is too small for*buffers. Needed # but only # was",
              .labels = "Tensors need|Left for them",
              .heading = "The tensor arena is too small",
              .text = kPlannedTooLarge,
              .counterpart = Counterpart::Planned},
             {.kind = "tail_memory",
              .pattern = "Failed to allocate tail memory. Requested: #, available #, missing: #",
              .labels = "Requested for records|Available|Missing",
              .heading = "The arena ran out before any tensor was placed",
              .text = "TFLM asked for {0} for its own records and had {1}. More records and all "
                      "the tensors are still to come, so adding the missing {gap} will not be "
                      "enough. Size the arena from the model."},
             {.kind = "temp_memory",
              .pattern = "Failed to allocate temp memory. Requested: #, available #, missing: #",
              .labels = "Requested for a temporary|Available|Missing",
              .heading = "The arena ran out while the model was being prepared",
              .text = "One temporary of {0} found only {1}. A later one may fail next, so {gap} is "
                      "only the least to add. Size the arena from the model."},
             {.kind = "missing_kernel",
              .pattern = "Didn't find op for builtin opcode",
              .heading = "An operator is not registered",
              .text = "This is not about memory. Add the operator to the MicroMutableOpResolver, "
                      "and raise the resolver's size to match. If TFLM has no such kernel, replace "
                      "the operator."},
             {.kind = "allocation_failed",
              .pattern = "AllocateTensors() failed",
              .heading = "TFLM could not prepare the model",
              .text = "The usual causes are an arena that is too small and an operator that is not "
                      "registered. The line before this one tells which.",
              .onlyAlone = true}}};
}

Tool edgeImpulseTool() {
    return {
        "edge-impulse",
        "Edge Impulse",
        "tflm",
        {{.kind = "no_heap_block",
          .pattern = "Failed to allocate TFLite arena (# bytes)",
          .labels = "Arena requested",
          .heading = "The heap has no block for the arena",
          .text = "The SDK asked for {0} in one piece. A number such as -6 after it is a status "
                  "code. Switch PSRAM on if the board has it, allocate the arena statically "
                  "(EI_CLASSIFIER_ALLOCATION_STATIC), or deploy an int8 or smaller model.",
          .counterpart = Counterpart::Arena},
         {.kind = "no_heap_block",
          .pattern = "Failed to allocate TFLite arena",
          .heading = "The heap has no block for the arena",
          .text = "The log gives no size: its numbers are status codes. Switch PSRAM on if the "
                  "board has it, or deploy an int8 or smaller model.",
          .onlyAlone = true},
         {.kind = "no_heap_block",
          .pattern = "ERR: failed to allocate tensor arena",
          .heading = "The heap has no block for the arena",
          .text = "The log gives no size: its numbers are status codes. Switch PSRAM on if the "
                  "board has it, or deploy an int8 or smaller model.",
          .onlyAlone = true}}};
}

Tool espIdfTool() {
    return {"esp-idf",
            "ESP-IDF",
            "tflm",
            {{.kind = "no_heap_block",
              .pattern = "Couldn't allocate memory of # bytes",
              .labels = "Arena requested",
              .heading = "The heap has no block for the arena",
              .text = "No free block has {0}. That is the size which the application chose; the "
                      "model was not planned yet. PSRAM may be absent or switched off "
                      "(CONFIG_SPIRAM). heap_caps_get_largest_free_block() tells what there is.",
              .counterpart = Counterpart::Arena},
             {.kind = "no_heap_block",
              .pattern = "Failed to alloc $%, largest available*block size $",
              .labels = "Requested|Largest free block",
              .heading = "ESP-DL found no block that is large enough",
              .text = "It asked for {0} in one piece, and the largest free block has {1}. Free "
                      "{gap} more, load the model before other buffers split the heap, or shrink "
                      "the model."}}};
}

Tool linkerTool() {
    return {
        "gnu-ld",
        "GNU linker",
        "tflm",
        {{.kind = "region_overflow",
          .pattern = "region % overflowed by # byte",
          .labels = "Overflow of {a}",
          .heading = "The firmware exceeds the region {a}",
          .text = "It is over by {0}, counting everything that the linker puts there. In RAM "
                  "that includes a static tensor arena, and a model array that is not const. "
                  "In flash it is the code and the model. The linker's map file lists the "
                  "largest items.",
          .basis = Basis::Documented},
         {.kind = "section_overflow",
          .pattern = "section % will not fit in region FLASH",
          .heading = "Constants or code exceed flash",
          .text = "The section {a} does not fit, and the model is usually its largest part. The "
                  "line \"region FLASH overflowed\", if there is one, gives the amount.",
          .basis = Basis::Documented,
          .most = 1},
         {.kind = "esp32_static_ram",
          .pattern = "region dram0_0_seg",
          .heading = "Static data on an ESP32",
          .text = "dram0_0_seg is only a part of the chip's RAM. Take the arena from the heap or "
                  "from PSRAM with heap_caps_malloc(), and not from a static array.",
          .most = 1},
         {.kind = "section_overflow",
          .pattern = "section % will not fit in region",
          .heading = "A section exceeds its memory region",
          .text = "The section {a} does not fit; .bss holds a static tensor arena. The line "
                  "\"region ... overflowed\" gives the amount.",
          .basis = Basis::Documented,
          .onlyAlone = true}},
        true};
}

}  // namespace fitscope::logs
