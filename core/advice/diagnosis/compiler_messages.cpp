#include "core/advice/diagnosis/messages.hpp"

// Messages of the tools that compile a model on a PC.
namespace fitscope::logs {

Tool neuralArtTool() {
    return {
        "st-neural-art",
        "ST Neural-ART compiler",
        "neural-art",
        {{.kind = "mpool_syntax",
          .pattern = "memory pool JSON ERROR",
          .heading = "The .mpool file is malformed",
          .text = "The compiler could not read its memory pools. An .mpool file is strict JSON: "
                  "no comments and no trailing commas. An Oauto warning after this error says "
                  "nothing about the size of the model. Give the file to fitscope as the "
                  "target to see the line at fault."},
         {.kind = "not_quantized",
          .pattern = "is not quantized",
          .heading = "The model is not quantized",
          .text = "The NPU runs int8 only. Each operator that is not quantized runs on the CPU "
                  "in float32, and its tensors take four times their int8 size. Quantize "
                  "weights and activations before anything else; --as-int8 estimates the result.",
          .basis = Basis::Documented,
          .needs = "Neural*ART"},
         {.kind = "unallocated",
          .pattern = "alt-scheduler(%):total bytes left unallocated=#",
          .labels = "Left unallocated, alt-scheduler({a})",
          .effect = Effect::Unallocated},
         {.kind = "unallocated",
          .pattern = "bytes left unallocated=#",
          .labels = "Left unallocated",
          .effect = Effect::Unallocated},
         {.kind = "oauto",
          .pattern = "Oauto did not find valid compile options",
          .heading = "The compiler gave up, and these lines do not say why",
          .text = "The automatic options try several settings, and none worked. Look for an "
                  "earlier error, or for the lines \"total bytes left unallocated\", which mean "
                  "that memory ran out. A malformed .mpool file ends the same way.",
          .onlyAlone = true},
         {.kind = "compiler_failed",
          .pattern = "Error calling the Neural Art compiler",
          .heading = "This line only says that the compiler failed",
          .text = "The cause is in the lines before it. Paste the whole output.",
          .onlyAlone = true},
         {.kind = "build_report",
          .pattern = "Total:*weights:$*activations:$",
          .labels = "Weights|Activations",
          .heading = "The model compiled",
          .text = "It takes {0} for weights and {1} for activations. The compiler aims at speed "
                  "and spreads buffers over its banks, so that is not the least it could do "
                  "with. The build's network_c_info.json lists each buffer.",
          .needs = "Memory usage information",
          .most = 1}}};
}

Tool edgeAiTool() {
    return {"st-edge-ai",
            "ST Edge AI Core",
            "arena",
            {{.kind = "minimal_size",
              .pattern = "Minimal sizes needed are: {%:#",
              .labels = "RAM needed",
              .heading = "ST's CPU runtime needs more RAM than it was given",
              .text = "It needs {0} for this model, and the memory described to it is too small. "
                      "This is the runtime for the CPU, not the NPU's compiler. Describe external "
                      "RAM to it if the board has some, or quantize or shrink the model.",
              .counterpart = Counterpart::Arena},
             {.kind = "unfeasible",
              .pattern = "UnfeasibleAllocation",
              .heading = "ST's CPU runtime ran out of RAM",
              .text = "The memory described to it is too small for this model. The line \"Minimal "
                      "sizes needed are\" gives the size.",
              .onlyAlone = true}}};
}

Tool velaTool() {
    return {"vela",
            "Arm Vela",
            "tflm",
            {{.kind = "sram_target",
              .pattern = "arena memory area exceeded. Target = # Bytes, Actual = # Bytes",
              .labels = "SRAM target|SRAM needed",
              .heading = "Vela compiled the model, but over its SRAM target",
              .text = "The model needs {1} where {0} was asked for. Try --optimise Size, which "
                      "trades speed for memory, or a smaller input."},
             {.kind = "sram_used",
              .pattern = "Total SRAM used $",
              .labels = "SRAM used",
              .heading = "Vela compiled the model",
              .text = "Its tensors take {0} of SRAM. Vela does not compare that with the tensor "
                      "arena of your firmware, which must hold this and TFLM's own records. If it "
                      "does not, try --optimise Size. Vela plans memory anew for the NPU, so "
                      "analyse the file that it wrote, not its input.",
              .counterpart = Counterpart::Planned},
             {.kind = "dram_used", .pattern = "Total DRAM used $", .labels = "DRAM used"},
             {.kind = "flash_used",
              .pattern = "Total Off-chip Flash used $",
              .labels = "Off-chip flash used"}}};
}

Tool tigrisTool() {
    constexpr std::string_view kPanel = "Peak memory (naive)";
    return {
        "tigris",
        "TiGrIS",
        "tigris",
        {{.kind = "fast_budget",
          .pattern = "Budget $",
          .labels = "Budget",
          .needs = "Scheduled peak",
          .most = 1,
          .effect = Effect::FastBudget},
         {.kind = "naive_peak", .pattern = "Peak memory (naive) $", .labels = "Untiled peak"},
         {.kind = "scheduled_peak", .pattern = "Scheduled peak $", .labels = "Scheduled peak"},
         {.kind = "untileable",
          .pattern = "blocked by: % min SRAM (hard floor) $",
          .labels = "Hard floor",
          .heading = "Some stages cannot be tiled",
          .text = "TiGrIS runs these operators whole: {a}. The largest such stage needs {0}, "
                  "and no smaller budget can work. Raise the budget to at least that, or make "
                  "the tensors at those operators smaller.",
          .counterpart = Counterpart::Floor},
         {.kind = "smallest_tile",
          .pattern = "minimum execution unit exceeds budget",
          .heading = "Even the smallest tile is too large",
          .text = "One output pixel of some operator, with its window over all input channels, "
                  "exceeds the budget. A smaller input does not help; int8, fewer channels or a "
                  "larger budget do.",
          .counterpart = Counterpart::Floor},
         {.kind = "smallest_tile",
          .pattern = "Cannot compile an infeasible memory plan",
          .heading = "A stage exceeds the budget in its smallest form",
          .text = "TiGrIS cannot split it further. Raise the budget, quantize to int8, or use "
                  "fewer channels there.",
          .counterpart = Counterpart::Floor},
         {.kind = "slow_overflow",
          .pattern = "peak (in+out) $ > $",
          .labels = "Slow memory needed|Slow pool",
          .heading = "The slow pool is too small",
          .text = "The tensors between stages take {0}, which is {gap} more than the pool. "
                  "TiGrIS does not change its plan to suit the pool. Try other fast budgets, "
                  "int8 or a smaller input.",
          .counterpart = Counterpart::Slow},
         {.kind = "slow_overflow",
          .pattern = "Cannot compile a plan that overflows slow memory",
          .heading = "The slow pool is too small",
          .text = "The tensors between stages exceed it. Try other fast budgets, int8 or a "
                  "smaller input.",
          .counterpart = Counterpart::Slow},
         {.kind = "flash_overflow",
          .pattern = "FAIL - plan does not fit",
          .heading = "The plan exceeds flash",
          .text = "The plan is almost all weights, so tiling cannot help. Quantize to int8 or "
                  "use a narrower model.",
          .counterpart = Counterpart::Flash},
         {.kind = "unsupported",
          .pattern = "unsupported deployment contract",
          .heading = "TiGrIS lacks an operator or a type",
          .text = "This is not about memory. Replace the operators that it lists, and export a "
                  "quantized model in QDQ form."},
         {.kind = "unsupported",
          .pattern = "Cannot compile a plan with unsupported",
          .heading = "TiGrIS lacks an operator or a type",
          .text = "This is not about memory. Replace what it lists, and export a quantized "
                  "model in QDQ form."},
         {.kind = "plan_size",
          .pattern = "Plan (est.) $",
          .labels = "Plan in flash",
          .needs = kPanel}}};
}

}  // namespace fitscope::logs
