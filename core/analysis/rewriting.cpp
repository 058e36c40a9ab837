#include "core/analysis/rewriting.hpp"

#include "core/base/text.hpp"

namespace fitscope {

std::string CutRegion::pieces() const {
    return counted(countOf(makes), kind == Kind::Channels ? "channel group" : "band");
}

std::string CutRegion::numbers() const {
    std::vector<std::string> runs;
    for (int at = 0, first = 0; at < countOf(operators); ++at) {
        if (at + 1 == countOf(operators) || operators[at + 1] != operators[at] + 1) {
            runs.push_back(at == first ? std::to_string(operators[at])
                                       : fmt::format("{} to {}", operators[first], operators[at]));
            first = at + 1;
        }
    }
    return listInWords(runs);
}

std::string CutRegion::title() const {
    return fmt::format("operator{} {} in {}", operators.size() > 1 ? "s" : "", numbers(), pieces());
}

std::string CutRegion::pieceName(int piece) const {
    return fmt::format("{} {} of {}", kind == Kind::Channels ? "group" : "band", piece + 1,
                       makes.size());
}

}  // namespace fitscope
