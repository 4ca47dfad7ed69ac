// The evaluator's mutable state. Every write is journalled, so that a branch can be tried and taken back.
#pragma once

#include "core/ir/ir.h"

#include <deque>
#include <map>

namespace kshelf::python {
struct Node;
struct Scope;
} // namespace kshelf::python

namespace kshelf::ir {

/// One variable, field or container.
struct Cell {
    Value value = nullptr; ///< Null while it is unbound.
    std::string_view name;
    std::size_t birth = 0; ///< The heap's clock when its owner was made.
    bool isDead = false;   ///< Nothing can read it again.
};

/// The variables of one run of a scope.
struct Frame {
    const python::Scope* scope = nullptr;
    Frame* parent = nullptr;
    std::vector<Cell> cells; ///< One for each of the scope's symbols.
    bool isCaptured = false; ///< A function that was defined in it may outlive it.
};

struct Object {
    enum class Type {
        List,     ///< `contents` holds a `List` or a `Sequence`. Sets too.
        Dict,     ///< Likewise, of pairs.
        Instance, ///< Of the class `owner`, if it has one.
        Class,    ///< `bound` are its bases.
        Function,
        Partial, ///< The callable `owner` with its first arguments `bound`. Bound methods too.
        Method,  ///< The built-in method `name` of `owner`.
    };
    enum class Access { Method, Static, Class, Property };

    Type type = Type::List;
    std::string_view name;
    Cell contents;
    std::map<std::string_view, Cell> fields;
    std::vector<std::string_view> fieldOrder; ///< Of a data class, a named tuple or a struct.
    Value owner = nullptr;
    std::vector<Argument> bound;
    bool isOpen = false; ///< An instance from elsewhere, which may have any field.

    // Of a function:
    const python::Node* definition = nullptr;
    Frame* closure = nullptr;
    Values defaults;   ///< One for each parameter; null where it has none.
    Values decorators; ///< Those from other modules, innermost first: a record of the options, typed by the name.
    Access access = Access::Method;

    bool is(Type wanted) const { return type == wanted; }
    bool isContainer() const { return is(Type::List) || is(Type::Dict); }
};

/// The object behind a value, if it is of that type; else null.
inline Object* objectOf(Value value, Object::Type type) {
    return value->is(Kind::Object) && value->object->is(type) ? value->object : nullptr;
}

class Heap final {
public:
    /// A point in the journal.
    using Mark = std::size_t;
    using Changes = std::vector<std::pair<Cell*, Value>>;

    Frame& newFrame(const python::Scope& scope, Frame* parent);
    Object& newObject(Object::Type type);
    static Cell& fieldOf(Object& object, std::string_view name);
    std::size_t clock() const { return m_frames.size() + m_objects.size(); }

    void set(Cell& cell, Value value);
    Mark mark() const { return m_journal.size(); }
    /// Each live cell that was written since, once, with what it holds now.
    Changes changesSince(Mark mark) const;
    void undo(Mark mark);

private:
    std::deque<Frame> m_frames;
    std::deque<Object> m_objects;
    Changes m_journal; ///< With what each cell held before.
};

} // namespace kshelf::ir
