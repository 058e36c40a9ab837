#include "core/base/patchwork.hpp"

#include <algorithm>

namespace fitscope {
namespace {

class PatchworkBuffer final : public std::streambuf {
public:
    explicit PatchworkBuffer(const Patchwork& content) : content_(content) {}

protected:
    int_type underflow() override {
        constexpr Bytes kWindow = 8 * kKiB;
        start_ += gptr() - eback();
        window_ = content_.read({start_, std::min(start_ + kWindow, content_.size())}).value_or("");
        setg(window_.data(), window_.data(), window_.data() + window_.size());
        return window_.empty() ? traits_type::eof() : traits_type::to_int_type(window_.front());
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
        const Bytes origin = from == std::ios::end ? content_.size() : start_ + (gptr() - eback());
        return seekpos(from == std::ios::beg ? offset : origin + offset, mode);
    }

    pos_type seekpos(pos_type position, std::ios::openmode /*mode*/) override {
        if (position < 0) {
            return -1;
        }
        if (const Bytes inside = position - start_; inside >= 0 && inside < egptr() - eback()) {
            setg(eback(), eback() + inside, egptr());
        } else {
            start_ = position;
            setg(nullptr, nullptr, nullptr);
        }
        return position;
    }

private:
    const Patchwork& content_;
    Bytes start_ = 0;
    std::string window_;
};

}  // namespace

void Patchwork::add(Patch patch, Bytes length) {
    patch.place = {size_, size_ + length};
    size_ += length;
    patches_.push_back(std::move(patch));
}

void Patchwork::append(std::string bytes) {
    const Bytes length = std::ssize(bytes);
    add({.bytes = std::move(bytes)}, length);
}

void Patchwork::append(const std::string& file, FileStamp stamp, Range stretch) {
    add({.file = file, .stamp = stamp, .offsetInFile = stretch.begin}, stretch.size());
}

void Patchwork::append(const Patchwork& other) {
    for (const Patch& patch : other.patches_) {
        add(patch, patch.place.size());
    }
}

Result<std::string> Patchwork::read(Range wanted) const {
    std::string content;
    content.reserve(std::min(wanted.size(), size_));
    auto patch = std::ranges::partition_point(
        patches_, [&](const Patch& each) { return each.place.end <= wanted.begin; });
    for (; patch != patches_.end() && patch->place.begin < wanted.end; ++patch) {
        const Range part = overlapOf(patch->place, wanted);
        const Bytes skipped = part.begin - patch->place.begin;
        if (patch->file.empty()) {
            content.append(patch->bytes, skipped, part.size());
            continue;
        }
        const Result<std::string> bytes =
            readFileRange(patch->file, patch->offsetInFile + skipped, part.size());
        if (stampOf(patch->file) != patch->stamp) {
            return changedSinceOpened(patch->file);
        }
        if (!bytes) {
            return errorOf(bytes);
        }
        content += *bytes;
    }
    return content;
}

std::unique_ptr<std::streambuf> Patchwork::open() const {
    return std::make_unique<PatchworkBuffer>(*this);
}

}  // namespace fitscope
