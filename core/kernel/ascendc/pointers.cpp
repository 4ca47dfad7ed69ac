#include "core/kernel/ascendc/pointers.h"

#include "core/ascendc/code.h"
#include "core/ascendc/unit.h"
#include "core/ascendc/words.h"
#include "core/kernel/dtype.h"
#include "core/kernel/pointer_flow.h"

namespace kshelf {

using ascendc::Code;
using ascendc::Item;

namespace {

/// The kernel and the device code of its file that it names, directly or not.
std::vector<Code> codeUsedBy(std::string_view text, const ascendc::Unit& unit, const Item& kernel) {
    std::multimap<std::string_view, const Item*> binders;
    for (const Item& item : unit.items) {
        if (item.hasDeviceCode && !item.isKernel())
            binders.emplace(item.owner.empty() ? item.name : item.owner, &item);
    }
    std::vector<Code> used;
    for (std::vector pending{&kernel}; !pending.empty();) {
        const Item* item = pending.back();
        pending.pop_back();
        used.emplace_back(text, item->span);
        for (const ascendc::Reference& read : item->reads) {
            for (auto [binder, end] = binders.equal_range(read.name); binder != end; ++binder)
                pending.push_back(binder->second);
            binders.erase(read.name);
        }
    }
    return used;
}

/// Names are not told apart by scope: what two functions call `dst` is taken to be one thing.
class Tracer final {
public:
    void learnFunctions(const Code& code) {
        for (std::size_t i = 0; i < code.size(); ++i) {
            if (!definesFunction(code, i))
                continue;
            Strings names;
            for (const ascendc::Range parameter : code.itemsIn(i + 1))
                names.emplace_back(code[parameter.end - 1]);
            m_functions.emplace(code[i], std::move(names));
        }
    }

    void follow(const Code& code) {
        m_passed.clear();
        for (std::size_t i = 0; i < code.size(); ++i) {
            if (!code.isName(i) || ascendc::isKeyword(code[i]) || definesFunction(code, i))
                continue;
            const std::size_t after = code.closingAngle(i + 1).value_or(i) + 1;
            if (code[after] == "(")
                followCall(code, i, code.itemsIn(after));
            else if (code[i + 1] == "=" && !isDereferenced(code, i))
                derive(code, code[i], {i + 2, statementEnd(code, i)});
            else if ((code[i + 1] == "[" || isDereferenced(code, i)) && !m_passed.contains(i))
                noteAccess(code, i);
        }
    }

    const PointerFlow& flow() const { return m_flow; }

private:
    static bool definesFunction(const Code& code, std::size_t i) {
        const std::size_t close = code.partner(i + 1);
        return code.isName(i) && !ascendc::isKeyword(code[i]) && code[i + 1] == "(" &&
               isOneOf(code[close + 1], {"{", "const"});
    }

    static bool isDereferenced(const Code& code, std::size_t i) {
        return code[i - 1] == "*" && isOneOf(code[i - 2], {";", "{", "}", "=", "(", ","});
    }

    static std::size_t statementEnd(const Code& code, std::size_t i) {
        constexpr std::size_t enough = 60; // only the start of a value says what it points into
        std::size_t end = i;
        while (end < code.size() && end - i < enough && code[end] != ";")
            ++end;
        return end;
    }

    /// The first name that is no cast and no function: the `x` of `(__gm__ half*)x + offset`.
    static std::size_t baseOf(const Code& code, ascendc::Range value) {
        for (std::size_t i = value.begin; i < value.end; ++i) {
            if (code[i] == "(" && code[code.partner(i) - 1] == "*")
                i = code.partner(i);
            else if (const auto close = code.closingAngle(i + 1))
                i = *close;
            else if (code.isName(i) && code[i] != "this" && !isOneOf(code[i + 1], {"::", "("}))
                return i;
        }
        return code.size();
    }

    void derive(const Code& code, std::string_view view, ascendc::Range value) {
        const std::string base(code[baseOf(code, value)]);
        m_flow.derive(std::string(view), base);
        for (std::size_t i = value.begin; i < baseOf(code, value) && i < value.end; ++i) {
            const std::string dtype = code[i] == "*" && code[i - 1] != "uint8_t" ? knownDtype(code[i - 1]) : "";
            if (!dtype.empty())
                m_flow.markDtype(base, dtype);
        }
    }

    void noteAccess(const Code& code, std::size_t i) {
        const std::string_view after = code[(code[i + 1] == "[" ? code.partner(i + 1) : i) + 1];
        if (isOneOf(after, {"=", "+=", "-=", "*=", "/=", "|=", "&="}))
            m_flow.markWritten(std::string(code[i]));
        if (after != "=")
            m_flow.markRead(std::string(code[i]));
    }

    void followCall(const Code& code, std::size_t at, const std::vector<ascendc::Range>& arguments) {
        const std::string_view name = code[at];
        const auto argument = [&](std::size_t n) {
            return n < arguments.size() ? std::string(code[baseOf(code, arguments[n])]) : "";
        };
        const std::string object(code[at - 1] == "." ? code[at - 2] : "");
        for (const ascendc::Range passed : arguments)
            m_passed.insert(baseOf(code, passed));
        if (name == "SetGlobalBuffer" && !arguments.empty()) {
            derive(code, object, arguments.front());
        } else if (name.starts_with("DataCopy") || name.starts_with("asc_copy_") ||
                   isOneOf(name, {"Fixpipe", "LoadData"})) {
            m_flow.markWritten(argument(0));
            m_flow.markRead(argument(1));
        } else if (isOneOf(name, {"IterateAll", "GetTensorC", "IterateBatch", "SetValue"}) ||
                   name.starts_with("asc_atomic_")) {
            m_flow.markWritten(name == "SetValue" ? object : argument(0));
        } else if (isOneOf(name, {"SetTensorA", "SetTensorB", "SetBias", "GetValue"})) {
            m_flow.markRead(name == "GetValue" ? object : argument(0));
        }
        // `asc_vf_call<f>(dimensions, ...)` hands its last arguments to `f`.
        const std::string_view callee = code[at + 1] == "<" && m_functions.contains(code[at + 2]) ? code[at + 2] : name;
        for (auto [function, end] = m_functions.equal_range(callee); function != end; ++function) {
            const Strings& parameters = function->second;
            const bool fits =
                parameters.size() == arguments.size() || (callee != name && parameters.size() < arguments.size());
            for (std::size_t i = 0; fits && i < parameters.size(); ++i)
                derive(code, parameters[i], arguments[arguments.size() - parameters.size() + i]);
        }
    }

    std::multimap<std::string_view, Strings> m_functions;
    std::set<std::size_t> m_passed; ///< Arguments: `gm[offset]` there is a view, not a read.
    PointerFlow m_flow;
};

} // namespace

void traceAscendPointers(std::string_view text, const ascendc::Unit& unit, Kernel& kernel) {
    const std::vector<Code> used = codeUsedBy(text, unit, unit.items[kernel.statement]);
    Tracer tracer;
    for (const Code& code : used)
        tracer.learnFunctions(code);
    for (const Code& code : used)
        tracer.follow(code);
    for (Parameter& parameter : kernel.parameters) {
        if (parameter.isTensor)
            tracer.flow().describe(parameter.name, parameter);
    }
}

} // namespace kshelf
