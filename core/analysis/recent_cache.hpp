#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>

#include "core/base/result.hpp"

namespace fitscope {

// The values last used, by keys that need only compare equal. Safe to share between threads; a
// value is made outside the lock, so that long work never delays a lookup.
template <typename Key, typename Value>
class RecentCache {
public:
    using Pointer = std::shared_ptr<const Value>;

    explicit RecentCache(std::size_t capacity = 8) : capacity_(capacity) {}

    [[nodiscard]] Pointer find(const Key& key) {
        const std::scoped_lock lock(mutex_);
        return findLocked(key);
    }

    template <typename Make>
    [[nodiscard]] Result<Pointer> findOrMake(const Key& key, const Make& make) {
        if (Pointer known = find(key)) {
            return known;
        }
        Result<Pointer> made = make();
        const std::scoped_lock lock(mutex_);
        if (Pointer known = findLocked(key)) {
            return known;
        }
        if (made) {
            entries_.emplace_front(key, *made);
            if (entries_.size() > capacity_) {
                entries_.pop_back();
            }
        }
        return made;
    }

private:
    Pointer findLocked(const Key& key) {
        const auto found = std::ranges::find(entries_, key, &std::pair<Key, Pointer>::first);
        if (found == entries_.end()) {
            return nullptr;
        }
        entries_.splice(entries_.begin(), entries_, found);
        return found->second;
    }

    std::size_t capacity_;
    std::mutex mutex_;
    std::list<std::pair<Key, Pointer>> entries_;
};

}  // namespace fitscope
