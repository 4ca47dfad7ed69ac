// A flag, an event or a barrier: in each round every sender signals once, and then every receiver may pass once.
#pragma once

#include "core/run/engine/clock.h"

#include <deque>
#include <map>

namespace kshelf::run {

class Channel final {
public:
    Channel(std::size_t senders, std::size_t receivers) : m_senders(senders), m_receivers(receivers) {}

    void signal(std::size_t sender, const Clock& clock);
    bool isOpenTo(std::size_t receiver) const;
    /// Gives what the senders knew.
    Clock pass(std::size_t receiver);

private:
    struct Round {
        std::size_t sets = 0;
        std::size_t passes = 0;
        Clock clock;
    };

    std::size_t m_senders;
    std::size_t m_receivers;
    std::deque<Round> m_rounds;
    std::size_t m_firstRound = 0;
    std::map<std::size_t, std::size_t> m_signalled; ///< How many rounds, by core.
    std::map<std::size_t, std::size_t> m_passed;
};

} // namespace kshelf::run
