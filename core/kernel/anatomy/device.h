#pragma once

#include "core/kernel/anatomy/axes.h"
#include "core/kernel/anatomy/extents.h"

#include <set>

namespace kshelf::folding {

/// Stands in for the NPU while a kernel's code is followed, and writes down what the code asks of it.
class Device final {
public:
    Device(Anatomy& anatomy, const LineIndex& lines) : m_anatomy(anatomy), m_lines(lines) {}

    /// A call of the dialect, by the name that follows `pl.`.
    Value call(std::string_view name, const Call& call);
    /// A call of a function whose source is not at hand.
    void callUnknown(const Call& call);
    /// `x[i]` as a value, or as the target of an assignment.
    void accessElement(const Value& container, const python::Node& node, bool writes);
    Value attributeOf(const Value& buffer, std::string_view name) const;
    void divide(const Value& dividend, const Value& divisor, const python::Node& node, Value& quotient);

    /// Gives the section that it was in.
    Section enterSection(Section section);
    /// Until the matching `endRoutine`, all that is read and written belongs to one operation.
    void beginRoutine(std::string_view name, const python::Node& call);
    void endRoutine();

    std::size_t tileCount() const { return m_anatomy.tiles.size(); }
    /// Names the tiles in `value` that were declared since there were `countBefore`.
    void nameTiles(const std::string& name, const Value& value, std::size_t countBefore, bool renames = true);
    /// The memory map depends on these.
    void dependOn(const Marks& marks) { m_layoutMarks |= marks; }
    const Marks& layoutMarks() const { return m_layoutMarks; }
    Extents& extents() { return m_extents; }

    /// Some code could not be followed.
    void giveUp(const python::Node& node, std::string why);
    /// Draws the conclusions: directions, limits, the kernel's kind.
    void finish();

private:
    int lineOf(const python::Node& node) const { return m_lines.lineAt(node.span.begin); }
    void unresolved(const python::Node& node, std::string what);
    Value declare(const Call& call, bool isGroup);
    void noteIds(const Call& call, std::string_view keyword, bool isMutex);
    void noteTail(const Value& size);
    void operate(std::string_view name, const Call& call);
    void operateOnRegisters(std::string_view name, const Call& call);
    void record(Operation operation);
    void settleDirections();
    void settleNames();

    Anatomy& m_anatomy;
    const LineIndex& m_lines;
    Extents m_extents;
    Axes m_axes;
    Marks m_layoutMarks;
    Section m_section = Section::None;
    std::set<Section> m_sections;
    Operation m_routine;
    int m_routineDepth = 0;
    std::multimap<int, std::size_t> m_operationsByLine;
    Buffers m_escaped;        ///< Handed to code that was not followed.
    bool m_lostStore = false; ///< Some tensor is written, but it is not known which.
};

} // namespace kshelf::folding
