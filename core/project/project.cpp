#include "core/project/project.hpp"

#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/base/rejection.hpp"
#include "core/base/sizes.hpp"
#include "core/base/text.hpp"
#include "core/project/migration.hpp"
#include "core/project/variant_json.hpp"

namespace fitscope {
namespace {

constexpr const char* kProjectFormat = "fitscope-project";
constexpr std::size_t kHashDigits = 64;

// With links resolved, so that ".." leads to the same place when it is written and read.
std::filesystem::path realPathOf(const std::filesystem::path& path) {
    std::error_code problem;
    const std::filesystem::path whole = std::filesystem::absolute(path, problem);
    const std::filesystem::path real = std::filesystem::weakly_canonical(whole, problem);
    return problem ? whole : real;
}

class ProjectFolder {
public:
    explicit ProjectFolder(const std::string& projectPath)
        : folder_(realPathOf(toPath(projectPath)).parent_path()) {}

    // A file that is itself a link keeps its own name. One on another drive stays absolute.
    [[nodiscard]] std::string stored(const std::string& usable) const {
        const std::filesystem::path path = toPath(usable);
        const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
        const std::filesystem::path whole = realPathOf(folder) / path.filename();
        const std::filesystem::path relative = whole.lexically_relative(folder_);
        return fromPath(relative.empty() ? whole : relative);
    }

    [[nodiscard]] std::string usable(const std::string& stored) const {
        return fromPath((folder_ / toPath(stored)).lexically_normal());
    }

private:
    std::filesystem::path folder_;
};

Variant variantFrom(const Json& fields, const ProjectFolder& folder) {
    const std::string path = textField(fields, "path");
    if (path.empty() || path.find('\0') != std::string::npos) {
        reject("a model's \"path\" is empty or holds a null character");
    }
    Variant variant{folder.usable(path), readSettings(fields, "path sha256")};
    if (auto& board = variant.settings.target.board; board && !board->path.empty()) {
        board->path = folder.usable(board->path);
    }
    return variant;
}

std::string hashFrom(const Json& fields) {
    const std::string hash = lowercase(textField(fields, "sha256", ""));
    if (!hash.empty() && (hash.size() != kHashDigits ||
                          hash.find_first_not_of("0123456789abcdef") != std::string::npos)) {
        reject("\"sha256\" must be {} hexadecimal digits", kHashDigits);
    }
    return hash;
}

AccuracyRequest inputsFrom(const Json& fields, const ProjectFolder& folder) {
    requireKnownFields(fields, "files labels pixel_range");
    AccuracyRequest inputs;
    for (const Json& file : listField(fields, "files")) {
        if (!file.is_string()) {
            reject("each of \"files\" must be a path");
        }
        inputs.files.push_back(folder.usable(file.get<std::string>()));
    }
    if (const std::string labels = textField(fields, "labels", ""); !labels.empty()) {
        inputs.labels = folder.usable(labels);
    }
    if (const Json& range = listField(fields, "pixel_range"); !range.empty()) {
        if (range.size() != 2 || !range[0].is_number() || !range[1].is_number()) {
            reject("\"pixel_range\" must be the values of black and white");
        }
        inputs.pixelRange = {range[0].get<double>(), range[1].get<double>()};
    }
    return inputs;
}

Json inputsToJson(const AccuracyRequest& inputs, const ProjectFolder& folder) {
    Json files = Json::array();
    for (const std::string& file : inputs.files) {
        files.push_back(folder.stored(file));
    }
    return {
        {"files", files},
        {"labels", inputs.labels.empty() ? Json() : Json(folder.stored(inputs.labels))},
        {"pixel_range",
         inputs.pixelRange ? Json{inputs.pixelRange->black, inputs.pixelRange->white} : Json()}};
}

Project projectFrom(const Json& stored, const ProjectFolder& folder) {
    requireFormat(stored, kProjectFormat, kProjectVersion);
    const Json document = migratedProject(stored);
    requireKnownFields(document, "format version variants notes log inputs");
    Project project{.notes = textField(document, "notes", ""),
                    .log = textField(document, "log", "")};
    if (findField(document, "inputs") != nullptr) {
        project.inputs = inputsFrom(objectField(document, "inputs"), folder);
    }
    const Json& variants = listField(document, "variants");
    if (variants.empty() || variants.size() > 2) {
        reject("\"variants\" must list one, or two to compare");
    }
    project.request.variants.clear();
    for (const Json& fields : variants) {
        project.request.variants.push_back(variantFrom(fields, folder));
        project.hashes.push_back(hashFrom(fields));
    }
    project.hashes.resize(project.request.models().size());
    return project;
}

Json projectToJson(const Project& project, const ProjectFolder& folder) {
    Json document = {{"format", kProjectFormat}, {"version", kProjectVersion}};
    for (Variant variant : project.request.variants) {
        const std::size_t model = variant.model == project.request.variants.front().model ? 0 : 1;
        Json fields = {{"path", folder.stored(variant.model)},
                       {"sha256", model < project.hashes.size() ? project.hashes[model] : ""}};
        if (auto& board = variant.settings.target.board; board && !board->path.empty()) {
            board->path = folder.stored(board->path);
        }
        writeSettings(fields, variant.settings);
        document["variants"].push_back(fields);
    }
    document["notes"] = project.notes;
    document["log"] = project.log;
    if (project.inputs != AccuracyRequest()) {
        document["inputs"] = inputsToJson(project.inputs, folder);
    }
    return document;
}

}  // namespace

bool isProjectPath(std::string_view path) {
    return extensionOf(path) == ".fitscope";
}

Result<Project> readProject(const std::string& path) {
    const Result<std::string> text = readTextFile(path);
    if (!text) {
        return errorOf(text);
    }
    Result<Project> project =
        catchRejection([&] { return projectFrom(parseJson(*text), ProjectFolder(path)); });
    if (!project) {
        return inFile(project.error(), path);
    }
    return project;
}

Status writeProject(const std::string& path, const Project& project) {
    const std::vector<std::string> models = project.request.models();
    if (models.empty()) {
        return inFile({"a project needs a model"}, path);
    }
    if (isSameFile(path, models.front()) || isSameFile(path, models.back())) {
        return inFile({"the project would overwrite its model"}, path);
    }
    const std::string text = dumpJson(projectToJson(project, ProjectFolder(path)));
    if (std::ssize(text) > limits::kTextFileBytes) {
        return inFile({fmt::format("the notes and the log are over the limit of {} for a project",
                                   formatSize(limits::kTextFileBytes))},
                      path);
    }
    return writeFileAtomically(path, text);
}

}  // namespace fitscope
