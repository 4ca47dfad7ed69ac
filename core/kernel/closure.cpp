#include "core/kernel/closure.h"

#include "core/base/phrase.h"
#include "core/kernel/cautions.h"
#include "core/kernel/side_effects.h"
#include "core/python/words.h"

#include <algorithm>

namespace kshelf {

using python::Use;

namespace {

class ClosureBuilder final {
public:
    ClosureBuilder(const KernelFile& file, const Kernel& kernel, std::string_view text, const std::string& path)
        : m_file(file), m_kernel(kernel), m_around(file, kernel), m_text(text), m_path(path) {}

    Result<Closure> run() {
        for (keep(m_kernel.statement); !m_pending.empty(); keepSideEffects()) {
            if (auto followed = followReads(); !followed)
                return Failure(followed.error());
        }
        if (auto checked = refuseHostCalls(); !checked)
            return Failure(checked.error());
        keepPreamble();
        m_closure.cautions = cautionsFor(m_closure, m_kernel, m_file, m_around, m_text);
        return std::move(m_closure);
    }

private:
    void keep(std::size_t index) {
        if (m_closure.statements.insert(index).second)
            m_pending.push_back(index);
    }

    Result<void> followReads() {
        while (!m_pending.empty()) {
            const std::size_t reader = m_pending.back();
            m_pending.pop_back();
            for (const Use& use : m_around.at(reader).names.reads) {
                if (auto followed = follow(reader, use); !followed)
                    return followed;
            }
        }
        return {};
    }

    Result<void> follow(std::size_t reader, const Use& use) {
        const std::string_view name = use.name();
        if (refersToKernel(use, reader, m_kernel))
            return {};
        if (const Statement* owner = m_around.ownerOfLocal(reader, name))
            return cannotStandAlone(phrase("it uses `{}`, a local of `{}`", name, owner->label(m_text)), use);
        const bool known = m_closure.reads(name);
        m_closure.paths.insert(use.path);
        if (known)
            return {};
        const Statement* definition = m_around.definitionOf(name);
        if (definition == nullptr)
            return followUnbound(use);
        bool kept = false;
        for (const std::size_t binder : m_around.bindersOf(name)) {
            if (m_around.mayKeep(binder)) {
                keep(binder);
                kept = true;
            }
        }
        if (kept)
            return {};
        const std::string source =
            isDriver(definition->role) ? describeRole(definition->role) : phrase("a block that holds another kernel");
        return cannotStandAlone(phrase("it needs `{}`, from {} at line {}", name, source, definition->lines.first),
                                use);
    }

    Result<void> followUnbound(const Use& use) {
        const std::string_view name = use.name();
        if (python::isBuiltin(name) || contains(m_file.ambientNames, name) || contains(m_kernel.injectedNames, name) ||
            isSetByCall(name, m_around))
            return {};
        m_closure.unbound.emplace_back(name);
        if (m_kernel.injectsUnknownNames || std::ranges::any_of(m_around.visible(), [&](std::size_t index) {
                return m_around.at(index).import.isStar();
            }))
            return {};
        return cannotStandAlone(phrase("it uses `{}`, which is not defined where the kernel can see it", name), use);
    }

    void keepSideEffects() {
        for (const std::size_t index : m_around.visible()) {
            const bool candidate = m_around.mayKeep(index) && m_around.at(index).role != Role::Kernel;
            if (candidate && !m_closure.statements.contains(index) && affectsWhenRun(index, m_closure, m_around))
                keep(index);
        }
    }

    /// Device code cannot call torch, so a function that does belongs to the driver.
    Result<void> refuseHostCalls() const {
        std::set<const Statement*> seen;
        for (std::vector pending{&m_around.at(m_kernel.statement)}; !pending.empty();) {
            const Statement* caller = pending.back();
            pending.pop_back();
            for (const Use& use : caller->names.reads) {
                const Statement* callee = use.called && use.deferred ? m_around.definitionOf(use.path) : nullptr;
                if (callee == nullptr || !callee->opensScope || !seen.insert(callee).second)
                    continue;
                if (callee->callsTorch)
                    return cannotStandAlone(phrase("it calls `{}`, a host function that uses torch", use.path), use);
                pending.push_back(callee);
            }
        }
        return {};
    }

    void keepPreamble() {
        for (const std::size_t index : m_around.visible()) {
            const python::Import& import = m_around.at(index).import;
            // The dialect's own star import also hides builtins such as `range`.
            if (import.isFuture() ||
                (import.isStar() && (!m_closure.unbound.empty() || import.from == m_file.dialectModule)))
                m_closure.statements.insert(index);
        }
    }

    Failure cannotStandAlone(const std::string& reason, const Use& use) const {
        return refusal(phrase("`{}` cannot stand alone: {}", m_kernel.name, reason), m_path,
                       LineIndex(m_text).lineAt(use.offset));
    }

    const KernelFile& m_file;
    const Kernel& m_kernel;
    Surroundings m_around;
    std::string_view m_text;
    const std::string& m_path;
    Closure m_closure;
    std::vector<std::size_t> m_pending;
};

} // namespace

bool Closure::reads(std::string_view prefix) const {
    const auto below = paths.lower_bound(std::string(prefix) + '.');
    return paths.contains(prefix) ||
           (below != paths.end() && below->starts_with(prefix) && (*below)[prefix.size()] == '.');
}

bool Closure::needs(const python::ImportedName& name, const KernelFile& file) const {
    if (name.bound == "*" || name.loads.starts_with("__future__."))
        return true;
    const auto loadsSubmodule = [](const python::ImportedName& candidate) {
        return candidate.loads != candidate.meaning;
    };
    if (!reads(name.bound) || !loadsSubmodule(name) || reads(name.loads))
        return reads(name.bound);
    // `import a.b`, where only `a` is read, is needed unless another import binds `a`.
    return std::ranges::none_of(statements, [&](std::size_t index) {
        return std::ranges::any_of(file.statements[index].import.names, [&](const python::ImportedName& other) {
            return other.bound == name.bound && (!loadsSubmodule(other) || reads(other.loads));
        });
    });
}

bool refersToKernel(const Use& use, std::size_t reader, const Kernel& kernel) {
    // In `k = pl.jit()(k)`, the `k` that is read is the plain function.
    return use.name() == kernel.name && (use.deferred || reader > kernel.statement);
}

Result<Closure> closureOf(const KernelFile& file, const Kernel& kernel, std::string_view text,
                          const std::string& path) {
    if (kernel.kind == Kernel::Kind::HostTest)
        return refusal(
            phrase("`{}` is a host test, not a kernel: it has the jit decorator but calls torch", kernel.name), path,
            kernel.line);
    return ClosureBuilder(file, kernel, text, path).run();
}

} // namespace kshelf
