#pragma once

#include "core/report/blocks.hpp"

// One report, as the PDF, HTML and Markdown writers all receive it.
namespace fitscope {

// On paper: where a part begins.
enum class PageStart : std::uint8_t { Continue, Portrait, Landscape };

struct ReportPart {
    std::string title;
    Blocks blocks;
    PageStart start = PageStart::Continue;
};

struct Report {
    std::string title;    // "Memory report"
    std::string subject;  // "unet320_int8.onnx"
    std::string maker;    // "fitscope 0.1.0"
    // None is empty. The first holds all that a decision needs.
    std::vector<ReportPart> parts;
};

[[nodiscard]] Report buildReport(const Dossier& dossier);

// Windows of a long model around its worst places, in order; none for a short model.
[[nodiscard]] std::vector<OpRange> closeUps(const Analysis& analysis);

}  // namespace fitscope
