#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"

namespace fitscope {

struct Variant {
    std::string model;  // Empty until one is chosen.
    Settings settings = {};

    bool operator==(const Variant&) const = default;
};

// What the command line, project files and undo all speak.
struct Request {
    std::vector<Variant> variants = {{}};  // One; or A and B, which are compared.

    // None, one or two models, with the same settings.
    [[nodiscard]] static Request of(const std::vector<std::string>& models,
                                    const Settings& settings = {});

    [[nodiscard]] bool compares() const { return variants.size() > 1; }
    // One file is set against itself, under other settings.
    [[nodiscard]] bool comparesSettings() const {
        return compares() && variants.front().model == variants.back().model;
    }
    // Each file once.
    [[nodiscard]] std::vector<std::string> models() const;
    // The last variant's: those that options and controls show.
    [[nodiscard]] const Settings& settings() const { return variants.back().settings; }
    // What a command for one model answers: the changed variant of one file, or the first of two.
    [[nodiscard]] const Variant& subject() const {
        return comparesSettings() ? variants.back() : variants.front();
    }

    // Changes every variant; but where one file is set against itself, A's model stays as it is.
    void edit(const std::function<void(Settings&)>& change);

    bool operator==(const Request&) const = default;
};

// The words of the fitscope-cli command that answers a request.
[[nodiscard]] std::vector<std::string> commandFor(const Request& request);

}  // namespace fitscope
