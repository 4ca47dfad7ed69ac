#include "core/ir/evaluator/heap.h"

#include "core/python/semantic/model.h"

#include <unordered_set>

namespace kshelf::ir {

Frame& Heap::newFrame(const python::Scope& scope, Frame* parent) {
    const std::size_t birth = clock();
    Frame& frame = m_frames.emplace_back(Frame{.scope = &scope, .parent = parent});
    frame.cells.reserve(scope.symbols.size());
    for (const python::Symbol* symbol : scope.symbols)
        frame.cells.push_back({.name = symbol->name, .birth = birth});
    return frame;
}

Object& Heap::newObject(Object::Type type) {
    const std::size_t birth = clock();
    return m_objects.emplace_back(Object{.type = type, .contents = {.birth = birth}});
}

Cell& Heap::fieldOf(Object& object, std::string_view name) {
    return object.fields.try_emplace(name, Cell{.name = name, .birth = object.contents.birth}).first->second;
}

void Heap::set(Cell& cell, Value value) {
    m_journal.emplace_back(&cell, cell.value);
    cell.value = value;
}

Heap::Changes Heap::changesSince(Mark mark) const {
    Changes changes;
    std::unordered_set<const Cell*> seen;
    for (const auto& [cell, before] : std::span(m_journal).subspan(mark)) {
        if (!cell->isDead && seen.insert(cell).second)
            changes.emplace_back(cell, cell->value);
    }
    return changes;
}

void Heap::undo(Mark mark) {
    for (; m_journal.size() > mark; m_journal.pop_back())
        m_journal.back().first->value = m_journal.back().second;
}

} // namespace kshelf::ir
