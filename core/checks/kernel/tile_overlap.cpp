#include "core/anatomy/memory_table.h"
#include "core/base/text.h"
#include "core/checks/kernel/kernel_subject.h"

#include <set>

namespace kshelf::checks {
namespace {

using namespace ir;

using TilePairs = std::set<std::pair<std::size_t, std::size_t>>;

/// The access is to a work tile that the operation may fill. Sums, selections and searches for an index take one
/// only to keep their signature.
bool isWorkTile(const KernelSubject& subject, const Step& step, const Access& access) {
    const std::string_view name = step.operation->name;
    return access.argument->role == Role::Scratch && access.argument->parameter.starts_with("tmp") && !step.isOpaque &&
           std::ranges::count(step.accesses, access.argument, &Access::argument) == 1 && !name.ends_with("sum") &&
           !name.starts_with("sel") && !name.ends_with("argmax") && !name.ends_with("argmin") &&
           !hasDocumentedOrder(subject, *step.operation);
}

class ClobberFinder final {
public:
    ClobberFinder(const KernelSubject& subject, const Trace& trace, TilePairs& reported, Outcome& outcome)
        : m_subject(subject), m_places(subject.layout.places), m_trace(trace), m_reported(reported), m_outcome(outcome),
          m_contents(m_places.size()) {}

    void find() {
        for (const Step& step : m_trace.steps) {
            if (step.isOpaque)
                std::ranges::fill(m_contents, Content());
            for (const Access& access : step.accesses) {
                if (access.argument->role != Role::Write && access.argument->role != Role::Scratch)
                    read(step, access);
            }
            for (const Access& access : step.accesses) {
                if (isWorkTile(m_subject, step, access))
                    useAsWorkTile(step, access);
            }
            for (const Access& access : step.accesses) {
                if (access.argument->role != Role::Read)
                    write(step, access);
            }
        }
    }

private:
    /// What was last written through one slot's own name.
    struct Content {
        Touch write;
        bool wasRead = false;
        Touch clobber; ///< The first write through another tile since then.
        bool wasReadFirst = false;
    };

    std::size_t indexOf(const Step& step) const { return &step - m_trace.steps.data(); }

    static bool readsPlace(const Step& step, std::size_t place) {
        return std::ranges::any_of(step.accesses, [&](const Access& access) {
            return access.place == place && access.argument->role != Role::Write;
        });
    }

    /// How much of a work tile is used is not known, so only its first bytes count.
    void useAsWorkTile(const Step& step, const Access& work) {
        const auto startsWithIt = [&](std::size_t place) {
            return m_places[place].begin == m_places[work.place].begin;
        };
        for (const std::size_t sharer : m_places[work.place].sharers) {
            Content& content = m_contents[sharer];
            if (sharer != work.place && startsWithIt(sharer) && content.write.step != nullptr &&
                content.clobber.step == nullptr)
                content.clobber = {&step, &work};
        }
        if (!isOneOf(step.operation->name, {"xor", "xors", "gather"}))
            return;
        for (const Access& operand : step.accesses) {
            if (operand.isCertain && operand.isWhole && work.isWhole && startsWithIt(operand.place) &&
                std::ranges::count(m_places[work.place].sharers, operand.place) != 0 &&
                m_reported.insert(std::minmax(m_places[operand.place].tile, m_places[work.place].tile)).second)
                m_subject
                    .report(m_outcome, *step.operation,
                            phrase("The work tile of `{}` must not share bytes with its operand `{}`.",
                                   spelt(step.operation->name), m_subject.nameOf(operand)),
                            work.argument->span)
                    .severity = Severity::Warning;
        }
    }

    void write(const Step& step, const Access& access) {
        if (access.argument->role == Role::Scratch || !access.isCertain) {
            m_contents[access.place] = {};
            return;
        }
        m_contents[access.place] = {.write = {&step, &access}};
        for (const std::size_t sharer : m_places[access.place].sharers) {
            Content& content = m_contents[sharer];
            if (content.write.step == nullptr || content.clobber.step != nullptr || sharer == access.place ||
                !certainlyMeet(m_subject.layout, *content.write.access, access))
                continue;
            // Reading the shared bytes, and writing them back, updates the value.
            if (isAliasOrView(sharer, access.place) && (readsPlace(step, sharer) || readsPlace(step, access.place) ||
                                                        step.operation->name.starts_with("vf."))) {
                content = {};
            } else {
                content.clobber = {&step, &access};
                content.wasReadFirst = content.wasRead;
            }
        }
    }

    bool isAliasOrView(std::size_t a, std::size_t b) const {
        return m_places[a].covers(m_places[b]) || m_places[b].covers(m_places[a]);
    }

    /// Whether writing through one tile and reading through the other cannot be the purpose of their sharing.
    bool isMistake(const Content& content, const Step& step, const Access& access) const {
        const Access& other = *content.clobber.access;
        if (other.argument->role == Role::Scratch || !isAliasOrView(access.place, other.place) ||
            readsPlace(step, other.place))
            return true;
        const Tile& a = m_subject.tileOf(access);
        const Tile& b = m_subject.tileOf(other);
        return m_places[other.place].covers(m_places[access.place]) &&
               (!content.wasReadFirst || (a.shape == b.shape && a.dtype == b.dtype));
    }

    void read(const Step& step, const Access& access) {
        for (const std::size_t sharer : m_places[access.place].sharers)
            m_contents[sharer].wasRead = true;
        const Content& content = m_contents[access.place];
        if (content.clobber.step == nullptr || !access.isCertain ||
            !certainlyMeet(m_subject.layout, *content.clobber.access, access) ||
            !m_trace.mayBothRun(indexOf(*content.write.step), indexOf(*content.clobber.step)) ||
            !m_trace.mayBothRun(indexOf(*content.clobber.step), indexOf(step)) || !isMistake(content, step, access))
            return;
        const Access& other = *content.clobber.access;
        if (!m_reported.insert(std::minmax(m_places[access.place].tile, m_places[other.place].tile)).second)
            return;
        const Function& function = m_subject.function;
        Finding& finding = m_subject.report(
            m_outcome, m_subject.tileOf(other),
            phrase(
                "`{}` of `{}` shares bytes of {} with `{}`. Line {} writes it, and so destroys the value that line {} reads.",
                m_subject.nameOf(other), function.name, spaceName(m_subject.tileOf(other).space),
                m_subject.nameOf(access), function.lineOf(content.clobber.step->operation->span),
                function.lineOf(step.operation->span)));
        finding.severity = Severity::Warning;
        m_subject.relate(finding, content.write.step->operation->span, phrase("The value is written here."));
        m_subject.relate(finding, content.clobber.step->operation->span, phrase("It is destroyed here."));
        m_subject.relate(finding, step.operation->span, phrase("It is read here."));
    }

    const KernelSubject& m_subject;
    const std::vector<SlotPlace>& m_places;
    const Trace& m_trace;
    TilePairs& m_reported;
    Outcome& m_outcome;
    std::vector<Content> m_contents;
};

void checkTileOverlap(const KernelSubject& subject, Outcome& outcome) {
    subject.countPlaced(outcome);
    TilePairs reported;
    if (std::ranges::any_of(subject.layout.places, [](const SlotPlace& place) { return place.sharers.size() > 1; }))
        subject.countTraced(outcome);
    for (const Trace& trace : subject.traces)
        ClobberFinder(subject, trace, reported, outcome).find();
    for (const SpaceMap& map : subject.memory) {
        for (const Region& region : map.regions) {
            const Region& other = map.regions[region.other];
            if (region.relation != Region::Relation::Overlap ||
                !reported.insert(std::minmax(region.tile, other.tile)).second)
                continue;
            const Tile& tile = subject.function.tiles[region.tile];
            subject.report(outcome, tile,
                           phrase("`{}` of `{}` starts at {} in {}, over the last {} bytes of `{}`.",
                                  slotName(tile, region.slot), subject.function.name, hexAddress(region.address),
                                  spaceName(map.space), other.end() - region.address,
                                  slotName(subject.function.tiles[other.tile], other.slot)));
        }
    }
}

} // namespace

KernelCheck tileOverlap() {
    return {
        {.name = "tile-overlap",
         .severity = Severity::Note,
         .summary = phrase("Two tiles share bytes by mistake."),
         .reason = phrase(
             "Tiles may share bytes on purpose: under two shapes, as a view, or once a value is dead. It is a warning when a write through one destroys a value that is then read through the other. A partial overlap that destroys nothing is a note, since it is often a slip in an address."),
         .remedy =
             phrase("Start the tile at or after the end of the other, unless the two are never in use together.")},
        checkTileOverlap};
}

} // namespace kshelf::checks
