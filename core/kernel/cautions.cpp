#include "core/kernel/cautions.h"

#include "core/base/phrase.h"
#include "core/kernel/side_effects.h"
#include "core/python/words.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf {
namespace {

/// Empty for an import that any machine with the dialect has.
std::string aboutImport(const python::Import& import, const python::ImportedName& name) {
    const std::string package = name.loads.substr(0, name.loads.find('.'));
    if (import.isStar())
        return phrase("The star import from `{}` is kept, since what it supplies cannot be seen from here.",
                      import.from);
    if (isOneOf(package, {"torch", "torch_npu"}))
        return phrase("A definition that the kernel needs uses {}, so that import is kept.", package);
    if (python::isStandardModule(package) || isOneOf(package, {"pypto", "pypto_pro", "asc", "triton", "numpy"}))
        return {};
    return phrase("`{}` is imported from `{}`, which is not exported: keep that module importable.", name.bound,
                  import.from.empty() ? name.loads : import.from);
}

class Cautions final {
public:
    Cautions(const Closure& closure, const KernelFile& file, const Surroundings& around, std::string_view text)
        : m_closure(closure), m_file(file), m_around(around), m_text(text) {}

    std::vector<Caution> run(const Kernel& kernel) {
        for (const std::size_t index : m_around.visible()) {
            if (!m_closure.statements.contains(index))
                aboutLeftOut(m_around.at(index), kernel);
            else if (index != kernel.statement)
                aboutKept(index);
        }
        aboutKernel(kernel);
        std::stable_sort(m_cautions.begin(), m_cautions.end(),
                         [](const auto& a, const auto& b) { return a.line < b.line; });
        return std::move(m_cautions);
    }

private:
    void add(const Statement& statement, std::string message) {
        if (!message.empty() &&
            std::ranges::none_of(m_cautions, [&](const Caution& known) { return known.message == message; }))
            m_cautions.push_back({statement.lines.first, std::move(message)});
    }

    void aboutKernel(const Kernel& kernel) {
        const Statement& statement = m_around.at(kernel.statement);
        if (statement.parent)
            add(statement, phrase("The kernel is lifted out of `{}`.", m_around.at(*statement.parent).label(m_text)));
        if (kernel.jitDecorators > 1)
            add(statement, phrase("The kernel has the jit decorator more than once, as in its source."));
        if (!m_closure.unbound.empty())
            add(statement, phrase("Nothing in this file defines `{}`: an import or the compiler must supply it.",
                                  shorten(boost::join(m_closure.unbound, "`, `"), 200)));
        aboutEnvironment(statement);
    }

    void aboutEnvironment(const Statement& statement) {
        if (statement.readsEnvironment)
            add(statement,
                phrase("`{}` reads the environment, so its value depends on where it runs.", statement.label(m_text)));
    }

    void aboutKept(std::size_t index) {
        const Statement& statement = m_around.at(index);
        for (const python::ImportedName& name : statement.import.names) {
            if (m_closure.needs(name, m_file))
                add(statement, aboutImport(statement.import, name));
        }
        for (const python::Import& import : statement.innerImports) {
            for (const python::ImportedName& name : import.names)
                add(statement, aboutImport(import, name));
        }
        aboutEnvironment(statement);
        if (statement.role == Role::Kernel)
            add(statement, phrase("The kernel uses the kernel `{}`, so that is kept too.", statement.label(m_text)));
        if (affectsWhenRun(index, m_closure, m_around))
            add(statement,
                phrase("`{}` changes a value that the kernel reads, so it is kept.", statement.label(m_text)));
        for (const std::string& name : statement.names.binds) {
            const auto& binders = m_around.bindersOf(name);
            const auto kept = std::count_if(binders.begin(), binders.end(), [&](std::size_t binder) {
                return m_closure.statements.contains(binder) && m_around.at(binder).role != Role::Import;
            });
            if (kept > 1 && m_closure.reads(name))
                add(statement, phrase("`{}` is set {} times; each is kept, in order.", name, kept));
        }
    }

    void aboutLeftOut(const Statement& statement, const Kernel& kernel) {
        const auto changes = [&](std::string_view name) {
            add(statement, phrase("`{}` is left out, but it changes `{}`, which the kernel reads.",
                                  statement.label(m_text), name));
        };
        for (const std::string& name : statement.names.binds) {
            if (name != kernel.name && m_closure.reads(name) && !m_around.isImported(name))
                changes(name);
        }
        for (const python::Change& change : statement.names.changes) {
            if (affects(change, m_closure, m_around))
                changes(change.path);
        }
    }

    const Closure& m_closure;
    const KernelFile& m_file;
    const Surroundings& m_around;
    std::string_view m_text;
    std::vector<Caution> m_cautions;
};

} // namespace

std::vector<Caution> cautionsFor(const Closure& closure, const Kernel& kernel, const KernelFile& file,
                                 const Surroundings& around, std::string_view text) {
    return Cautions(closure, file, around, text).run(kernel);
}

} // namespace kshelf
