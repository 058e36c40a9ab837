#include "core/report/plan_file.hpp"

#include <stdexcept>

#include "core/base/files.hpp"
#include "core/report/json_report.hpp"

namespace fitscope {

Status checkPlanFile(const Analysis& analysis, const std::string& path) {
    const Target& target = analysis.settings.target;
    if (!analysis.realOffsets) {
        return Refusal(Error{
            .cause = fmt::format("there is no plan to write: {} places the buffers itself, so "
                                 "fitscope cannot know their offsets",
                                 target.runtime),
            .file = path,
            .hint = "The tiled and arena runtimes give real offsets."});
    }
    const auto holdsWeights = [&](const Value& value) {
        return value.payload && value.payload->file != analysis.model().path &&
               isSameFile(value.payload->file, path);
    };
    if (isSameFile(analysis.model().path, path) ||
        std::ranges::any_of(analysis.model().values, holdsWeights)) {
        return inFile({"the plan would overwrite the model"}, path);
    }
    if (target.board && isSameFile(target.board->path, path)) {
        return inFile({"the plan would overwrite the board file"}, path);
    }
    return {};
}

Status writePlanFile(const Analyzer& analyzer, const Analysis& analysis, const std::string& path,
                     const std::stop_token& stop) {
    if (Status allowed = checkPlanFile(analysis, path); !allowed) {
        return allowed;
    }
    if (!analysis.hasWorkingPlan()) {
        return inFile({"it was not written, because no plan is known to fit"}, path);
    }
    if (const Status sound = analyzer.check(analysis, stop); !sound) {
        throw std::logic_error("the plan failed its check: " + sound.error().cause);
    }
    return writeFileAtomically(path, planJson(analysis));
}

}  // namespace fitscope
