#pragma once

#include <istream>
#include <memory>
#include <string>
#include <vector>

#include "core/base/files.hpp"
#include "core/base/ranges.hpp"

namespace fitscope {

// The content of a file that is yet to be written: new bytes, and stretches of other files that
// are read only when wanted. So a rewritten model can be analysed without touching its weights.
class Patchwork {
public:
    void append(std::string bytes);
    void append(const std::string& file, FileStamp stamp, Range stretch);
    void append(const Patchwork& other);

    [[nodiscard]] Bytes size() const { return size_; }
    // Refuses if a file that it draws on has changed.
    [[nodiscard]] Result<std::string> read(Range wanted) const;
    [[nodiscard]] Result<std::string> readAll() const { return read({0, size_}); }
    // Seekable, and valid while this is. It ends early where `read` would refuse.
    [[nodiscard]] std::unique_ptr<std::streambuf> open() const;

private:
    struct Patch {
        Range place;
        std::string bytes = {};
        std::string file = {};
        FileStamp stamp = {};
        Bytes offsetInFile = 0;
    };

    void add(Patch patch, Bytes length);

    std::vector<Patch> patches_;
    Bytes size_ = 0;
};

}  // namespace fitscope
