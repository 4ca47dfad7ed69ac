#include "core/checks/wrapper/wrappers.h"

#include "core/base/regex.h"
#include "core/checks/wrapper/tracer.h"

#include <algorithm>
#include <set>

namespace kshelf::audit {
namespace {

bool hasWrapperName(const python::Symbol* symbol) {
    static const Regex wrapper(R"(^(?!test_).*\w_wrapper(?:_module\w*)?$)");
    return !symbol->bindings.empty() && wrapper.finds(symbol->name);
}

bool isHostFunction(ir::Value value) {
    const ir::Object* const function = ir::objectOf(value, ir::Object::Type::Function);
    return function != nullptr ? ir::jitOptionsOf(*function) == nullptr
                               : ir::objectOf(value, ir::Object::Type::Partial) != nullptr;
}

/// Calls a function as a caller who is out of sight would, and leaves the module as it was.
void traceCall(ir::Evaluator& evaluator, ir::HostDomain& host, ir::Value function, Trace& trace) {
    const ir::Heap::Mark imported = evaluator.heap().mark();
    ir::Value result = nullptr;
    const auto run = evaluator.run(host, evaluator.globals(), [&] {
        result = evaluator.freeze(evaluator.call(function, {.rest = evaluator.unknown({}), .span = trace.site.span}));
    });
    evaluator.heap().undo(imported);
    traceRun(evaluator, host, run, result, trace);
}

} // namespace

std::vector<Trace> traceWrappers(const python::SemanticModel& model) {
    std::vector<const python::Symbol*> candidates;
    std::ranges::copy_if(model.moduleScope().symbols, std::back_inserter(candidates), hasWrapperName);
    if (candidates.empty())
        return {};
    std::ranges::sort(candidates, {},
                      [](const python::Symbol* symbol) { return symbol->bindings.front().name->span.begin; });
    ir::Evaluator evaluator(model);
    ir::HostDomain host(evaluator);
    evaluator.importModule(host);
    host.setFollowsDeadCode(true);
    const std::vector<ir::Call>& calls = evaluator.output().calls;
    std::set<std::string_view> runOnImport;
    std::ranges::transform(calls, std::inserter(runOnImport, runOnImport.end()), &ir::Call::name);

    std::vector<Trace> traces;
    std::set<std::string_view> helpers;
    for (const python::Symbol* symbol : candidates) {
        const ir::Value value = evaluator.globals().cells[symbol->index].value;
        if (value == nullptr || helpers.contains(symbol->name) ||
            std::ranges::none_of(ir::Evaluator::leavesOf(value), isHostFunction))
            continue;
        Trace& trace = traces.emplace_back(
            Trace{.wrapper = std::string(symbol->name), .site = {symbol->bindings.back().name->span}});
        const std::size_t callsBefore = calls.size();
        traceCall(evaluator, host, value, trace);
        for (const ir::Call& call : std::span(calls).subspan(callsBefore)) {
            if (call.name != symbol->name)
                helpers.insert(call.name);
        }
        if (trace.launches.empty() && runOnImport.contains(symbol->name))
            helpers.insert(symbol->name);
    }
    std::vector<Trace> wrappers = traces;
    std::erase_if(wrappers, [&](const Trace& trace) { return helpers.contains(trace.wrapper); });
    return wrappers.empty() ? traces : wrappers;
}

std::vector<Launch> traceLaunches(const python::SemanticModel& model) {
    ir::Evaluator evaluator(model);
    ir::HostDomain host(evaluator);
    host.setFollowsDeadCode(true);
    Trace all;
    traceRun(evaluator, host, evaluator.importModule(host), evaluator.terms().none(), all);
    // Each function makes those inside it as it runs.
    const std::function<void(python::Body)> enter = [&](python::Body block) {
        for (const python::Stmt* statement : block) {
            const ir::Value function = evaluator.functionOf(*statement);
            if (function != nullptr && !isHostFunction(function))
                continue;
            if (function != nullptr)
                traceCall(evaluator, host, function, all);
            std::ranges::for_each(python::blocksOf(*statement), enter);
        }
    };
    enter(model.module().body);
    return std::move(all.launches);
}

} // namespace kshelf::audit
