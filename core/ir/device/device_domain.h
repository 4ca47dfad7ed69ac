// The DSL, as the evaluator meets it inside one kernel.
#pragma once

#include "core/ir/evaluator/evaluator.h"

namespace kshelf::ir {

class DeviceDomain final : public Domain {
public:
    /// It fills in the tiles of `kernel`, whose parameters are given, each with the list of its extents.
    DeviceDomain(Evaluator& evaluator, Function& kernel, Values shapes, std::map<std::string_view, Value> injected);

    /// The tile that each declaring operation made. A site that runs again with the same values makes no new one.
    const std::map<std::size_t, std::size_t>& declarations() const { return m_declarations; }
    /// All that the tiles were computed from.
    const Values& tileInputs() const { return m_tileInputs; }

    Value call(Value callee, const Arguments& arguments) override;
    Value attribute(Value owner, std::string_view name, Span span) override;
    Value item(Value owner, Value index, Span span) override;
    void setItem(Value owner, Value index, Value value, Span span) override;
    void setAttribute(Value owner, Value value, Span span) override;
    void enter(Value context, Span span, const std::function<void()>& body) override;
    Value assigned(const python::Name& name, Value value) override;
    Value unseenArgument(const python::Parameter& parameter, Value fallback, Value rest) override;
    Value injected(std::string_view name) override;

    /// The group that the value is, or is a `reinterpret` of. Null for anything else.
    Value groupUnder(Value value) const;
    /// `accessor` is "next", "current" or "previous".
    Value slotOf(Value handle, std::string_view accessor, Span span);

private:
    Value callDsl(std::string_view word, const Arguments& arguments);
    /// Null for a call that leaves an operation in the IR.
    Value foldDsl(std::string_view word, const Arguments& arguments);
    Value callDecorated(const Object& function, const Arguments& arguments);
    Value launchThreads(Value function, Value threads, Arguments arguments);
    Value callUnknown(const Arguments& arguments);
    Value record(std::string_view word, const Arguments& arguments);
    Value declare(Arguments arguments, bool isGroup);
    Value makeStructArray(const Arguments& arguments);
    void receiveStruct(Value target, Value result, Span span);
    void nameTiles(const std::string& name, Value value, Span statement, bool renames);
    bool isMemory(Value value, int depth = 0) const;

    Evaluator& m_evaluator;
    Function& m_kernel;
    Values m_shapes;
    std::map<std::string_view, Value> m_injected;
    std::map<std::size_t, std::size_t> m_declarations;
    Values m_tileInputs;
    std::size_t m_slotCount = 0;
};

} // namespace kshelf::ir
