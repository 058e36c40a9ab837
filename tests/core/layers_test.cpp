#include <algorithm>

#include <gtest/gtest.h>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "tests/support/places.hpp"

namespace fitscope::test {
namespace {

// A folder includes only those before it.
const std::vector<std::string_view> kLayers = split(
    "core/base core/graph core/ops core/import core/passes core/write core/target core/plan "
    "core/check "
    "core/planner core/fit core/firmware core/runtimes core/boards core/settings core/analysis "
    "core/run "
    "core/advice core/accuracy core/layout "
    "core/report core/project app/options app/cli "
    "app/state app/figures app/export app/views app/window",
    ' ');

int layerOf(std::string_view path) {
    const std::string_view folder = path.substr(0, path.find('/', path.find('/') + 1));
    return static_cast<int>(std::ranges::find(kLayers, folder) - kLayers.begin());
}

bool mayInclude(const std::string& file, std::string_view header) {
    const std::string_view path = header.substr(1, header.size() - 2);
    if (path.starts_with("core/") || path.starts_with("app/") || path.starts_with("tests/")) {
        return layerOf(path) <= layerOf(file);
    }
    if (path.starts_with('Q') || path.starts_with("qcustomplot")) {
        return layerOf(file) >= layerOf("app/state");
    }
    const bool readsFormats = path.starts_with("onnx/") || path.starts_with("google/") ||
                              path.starts_with("flatbuffers/");
    return !readsFormats || file.starts_with("core/import/") || file.starts_with("core/write/");
}

std::vector<std::string> productSources() {
    std::vector<std::string> files;
    for (const char* top : {"core", "app"}) {
        for (const auto& entry :
             std::filesystem::recursive_directory_iterator(toPath(projectFile(top)))) {
            if (entry.path().extension() == ".cpp" || entry.path().extension() == ".hpp") {
                files.push_back(fromPath(entry.path().lexically_relative(toPath(projectFile("")))));
            }
        }
    }
    return files;
}

TEST(Layers, DependenciesPointOneWay) {
    const std::vector<std::string> files = productSources();
    ASSERT_FALSE(files.empty());
    for (const std::string& file : files) {
        EXPECT_LT(layerOf(file), countOf(kLayers)) << file << " is in no layer";
        const std::string text = readBytes(projectFile(file));
        for (const std::string_view line : split(text, '\n')) {
            EXPECT_TRUE(!line.starts_with("#include ") || mayInclude(file, split(line, ' ')[1]))
                << file << ": " << line;
        }
    }
}

}  // namespace
}  // namespace fitscope::test
