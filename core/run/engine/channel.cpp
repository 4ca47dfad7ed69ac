#include "core/run/engine/channel.h"

#include "core/base/phrase.h"
#include "core/run/engine/halt.h"

namespace kshelf::run {

void Channel::signal(std::size_t sender, const Clock& clock) {
    constexpr std::size_t mostRounds = 1 << 16;
    const std::size_t round = m_signalled[sender]++ - m_firstRound;
    if (round == mostRounds)
        throw Halt{Fault::NotModelled, phrase("This is set {} times with no wait between.", mostRounds)};
    if (round == m_rounds.size())
        m_rounds.emplace_back();
    ++m_rounds[round].sets;
    m_rounds[round].clock.join(clock);
}

bool Channel::isOpenTo(std::size_t receiver) const {
    const auto passed = m_passed.find(receiver);
    const std::size_t round = (passed != m_passed.end() ? passed->second : 0) - m_firstRound;
    return round < m_rounds.size() && m_rounds[round].sets >= m_senders;
}

Clock Channel::pass(std::size_t receiver) {
    Round& round = m_rounds[m_passed[receiver]++ - m_firstRound];
    Clock clock = round.clock;
    if (++round.passes == m_receivers) {
        m_rounds.pop_front();
        ++m_firstRound;
    }
    return clock;
}

} // namespace kshelf::run
