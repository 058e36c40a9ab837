#include "core/base/text.hpp"
#include "core/report/sentences.hpp"

namespace fitscope {

const std::vector<Term>& glossary() {
    static const std::vector<Term> kTerms = {
        {"fast memory", "The on-chip RAM that operators compute in."},
        {"slow pool", "External RAM, such as PSRAM, that holds tensors between stages."},
        {"flash", "Where the weights and the compiled plan are stored."},
        {"runtime", "The software that runs the model. It decides what must be in memory at once."},
        {"kernels",
         "The code for each operator that the firmware is built with. It decides the scratch."},
        {"unscheduled peak",
         "The most activation bytes alive at one operator, with no tiling, sharing or padding."},
        {"floor", "The smallest fast budget that fits, given as much slow memory as it needs."},
        {"no slow pool", "The smallest fast budget that fits without any external RAM."},
        {"untiled", "The fast budget from which every operator runs on whole tensors."},
        {"fits if rewritten",
         "The smallest fast budget that the model fits once it is cut into bands. Its results stay "
         "the same."},
        {"as it is", "The smallest fast budget that the model fits without being rewritten."},
        {"band",
         "Some rows of a feature map, which a rewritten model computes with operators of their "
         "own."},
        {"stage", "A run of operators that execute together, whole or tile by tile."},
        {"tile", "The part of a feature map that a stage computes in one step."},
        {"halo", "The border of input that a tile reads beyond its own share."},
        {"rolling", "Tiling that walks down the map and keeps the rows that it still needs."},
        {"skip", "A tensor that is held while later operators run, until a Concat joins it."},
        {"held tensors", "Whole tensors that stay in fast memory because other stages need them."},
        {"working tensors", "What a stage reads and writes, whole or in tiles."},
        {"scratch", "Accumulators and the kernels' workspace."},
        {"records", "What the runtime keeps about each tensor and operator."},
        {"gaps", "Bytes that the placement of the buffers leaves unused."},
        {"traffic", "The bytes written to and read from the slow pool in one inference."},
        {"recompute", "The extra arithmetic spent on pixels that several tiles each compute."},
        {"weight reads", "The bytes of weights read in one inference. Each tile reads them again."},
        {"MACs", "Multiply-accumulate operations in one inference."},
        {"margin", "The share of each budget that is kept free."},
        {"what-if", "A change to the model that is planned without being made."},
        {"estimate",
         "A figure, marked ≈, that rests on an assumption about a converter or runtime."},
        {"lower bound", "A figure, marked ≥, that counts only the tensors whose size is known."},
    };
    return kTerms;
}

std::string_view meaningOf(std::string_view term) {
    const auto found = std::ranges::find(glossary(), lowercase(term),
                                         [](const Term& entry) { return lowercase(entry.name); });
    return found == glossary().end() ? "" : found->meaning;
}

}  // namespace fitscope
