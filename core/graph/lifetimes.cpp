#include "core/graph/lifetimes.hpp"

#include <algorithm>
#include <numeric>

namespace fitscope {

Lifetimes::Lifetimes(const Network& network, Views views)
    : operatorCount_(network.size()),
      stored_(network.tensors.size()),
      born_(network.tensors.size(), kBeforeFirstOp),
      dies_(network.tensors.size(), kBeforeFirstOp) {
    const auto use = [&](TensorId id, OpId op) {
        const TensorId storage = views == Views::Share ? network.rootOf(id) : id;
        dies_[id] = op;
        dies_[storage] = op;
        stored_[storage] = true;
    };
    for (const OpId index : network.ops()) {
        for (const TensorId id : network.operators[index].inputs) {
            use(id, index);
        }
        for (const TensorId id : network.operators[index].outputs) {
            born_[id] = index;
            use(id, index);
        }
    }
    for (const TensorId id : network.outputs) {
        use(id, OpId(operatorCount_));
    }
}

OpRange Lifetimes::life(TensorId id) const {
    return {std::max<int>(born_[id], 0), std::max(std::min<int>(dies_[id], operatorCount_ - 1), 0)};
}

std::vector<TensorId> Lifetimes::aliveAt(OpId op) const {
    std::vector<TensorId> alive;
    for (const TensorId id : stored_.ids()) {
        if (stored_[id] && life(id).holds(op)) {
            alive.push_back(id);
        }
    }
    return alive;
}

void Profile::add(OpRange life, Bytes size) {
    if (life.first <= life.last && life.last + 1 < countOf(changes_)) {
        changes_[life.first] += size;
        changes_[life.last + 1] -= size;
    }
}

std::vector<Bytes> Profile::totals() const {
    std::vector<Bytes> sums(changes_.size() - 1);
    std::partial_sum(changes_.begin(), changes_.end() - 1, sums.begin());
    return sums;
}

std::vector<Bytes> liveBytes(const Network& network, const Lifetimes& lifetimes, Bytes alignment) {
    Profile profile(network.size());
    for (const TensorId id : network.tensors.ids()) {
        if (lifetimes.stored(id)) {
            profile.add(lifetimes.life(id), aligned(network.tensors[id].bytes(), alignment));
        }
    }
    return profile.totals();
}

OpId peakIndex(const std::vector<Bytes>& profile) {
    return OpId(static_cast<int>(std::ranges::max_element(profile) - profile.begin()));
}

Bytes peakOf(const std::vector<Bytes>& profile) {
    return profile.empty() ? 0 : profile[peakIndex(profile)];
}

ByTensor<std::vector<OpId>> readersOf(const Network& network) {
    ByTensor<std::vector<OpId>> readers(network.tensors.size());
    for (const OpId index : network.ops()) {
        for (const TensorId id : network.operators[index].inputs) {
            if (readers[id].empty() || readers[id].back() != index) {
                readers[id].push_back(index);
            }
        }
    }
    return readers;
}

}  // namespace fitscope
