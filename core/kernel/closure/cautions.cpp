#include "core/kernel/closure/cautions.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kernel/dialect.h"
#include "core/kernel/statements.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace kshelf::closure {

using namespace python;

namespace {

/// Empty for an import that any machine with the dialect has.
std::string aboutImport(const Import& import, const Alias& alias) {
    const std::string_view module = import.isFrom ? import.module : alias.path;
    if (alias.bound == nullptr)
        return phrase("The star import from `{}` is kept, since what it supplies cannot be seen from here.", module);
    if (isOneOf(packageOf(module), {"torch", "torch_npu"}))
        return phrase("A definition that the kernel needs uses {}, so that import is kept.", packageOf(module));
    if (isCommonPackage(module))
        return {};
    return phrase("`{}` is imported from `{}`, which is not exported: keep that module importable.", alias.bound->id,
                  module);
}

class Cautions final {
public:
    Cautions(Needs& needs, const Assembly& assembly)
        : m_needs(needs), m_own(needs.modules.own()), m_assembly(assembly) {}

    std::vector<Caution> run(const ExportNames& names) {
        for (const KeptImport& kept : m_assembly.imports)
            add(*kept.module, outermostAt(*kept.module, kept.statement->span.begin),
                aboutImport(*kept.statement, *kept.alias));
        for (const SourceModule& module : m_needs.modules.all()) {
            if (module.line != 0 &&
                std::ranges::count(m_assembly.closure.modules, module.path, &Closure::Module::path) > 0)
                add(module, module.file.statements.front(),
                    phrase("What the kernel needs of `{}` is copied into the export.", fileNameIn(module)));
            for (const std::size_t index : module.kept)
                aboutKept(module, module.file.statements[index]);
        }
        for (const auto& [module, symbol] : names.renamed)
            add(*module, outermostAt(*module, symbol->bindings[0].name->span.begin),
                phrase("`{}` of `{}` is called `{}` in the export, where its name is taken.", symbol->name,
                       fileNameIn(*module), names.of(*symbol)));
        aboutChanges();
        aboutKernel();
        aboutLeftOut();
        std::ranges::stable_sort(m_cautions, {}, &Caution::line);
        return std::move(m_cautions);
    }

private:
    std::string fileNameIn(const SourceModule& module) const {
        return fs::path(module.path).lexically_proximate(fs::path(m_own.path).parent_path()).string();
    }

    /// The kept statement around an offset, else the top-level one.
    static const Statement& outermostAt(const SourceModule& module, std::size_t offset) {
        std::size_t index = module.file.statementAt(offset);
        while (module.file.statements[index].parent && !module.kept.contains(index))
            index = module.file.statements[index].parent.value_or(0);
        return module.file.statements[index];
    }

    static bool isKept(const SourceModule& module, const Statement& statement) {
        return module.kept.contains(static_cast<std::size_t>(&statement - module.file.statements.data()));
    }

    static std::string labelOf(const SourceModule& module, const Statement& statement) {
        return statement.label(module.model.module().text);
    }

    void add(const SourceModule& module, const Statement& statement, std::string message) {
        if (!message.empty() && m_said.insert(message).second)
            m_cautions.push_back({module.line != 0 ? module.line : statement.lines.first, std::move(message)});
    }

    void aboutKernel() {
        const Statement& anchor = m_own.file.statements[m_needs.anchor];
        const Statement& statement = m_own.file.statements[m_needs.kernel.statement];
        if (&anchor != &statement)
            add(m_own, statement,
                phrase("`{}` uses the values of `{}`, so that function is exported whole: call it to get the kernel.",
                       m_needs.kernel.name, labelOf(m_own, anchor)));
        if (anchor.parent)
            add(m_own, anchor,
                phrase("The kernel is lifted out of `{}`.", labelOf(m_own, m_own.file.statements[*anchor.parent])));
        if (m_needs.kernel.jitDecorators > 1)
            add(m_own, statement, phrase("The kernel has the jit decorator more than once, as in its source."));
        if (!m_needs.unbound.empty())
            add(m_own, statement,
                phrase("Nothing in this file defines `{}`: an import or the compiler must supply it.",
                       shorten(boost::join(m_needs.unbound, "`, `"), 200)));
    }

    void aboutKept(const SourceModule& module, const Statement& statement) {
        const std::string label = labelOf(module, statement);
        if (mentions(module.file, statement, {"os.environ", "os.getenv", "sys.argv"}))
            add(module, statement, phrase("`{}` reads the environment, so its value depends on where it runs.", label));
        if (mentions(module.file, statement, {"builtins.__file__", "builtins.__package__"}) ||
            (mentions(module.file, statement, {"builtins.__name__"}) && !mentions(module.file, statement, {"logging"})))
            add(module, statement,
                phrase("`{}` reads the name or the place of its file, which differ in the export.", label));
        if (mentions(module.file, statement, {"builtins.eval", "builtins.exec", "builtins.globals"}))
            add(module, statement,
                phrase("`{}` looks names up by their text, so it may need more than is exported.", label));
        for (const Kernel& other : module.file.definitions) {
            const bool isOwn = &module == &m_own && (other.function == m_needs.kernel.function ||
                                                     statement.span.holds(m_needs.kernel.function->span.begin));
            if (other.kind == Kernel::Kind::Kernel && !isOwn && statement.span.holds(other.nameSpan.begin))
                add(module, statement,
                    other.statement == static_cast<std::size_t>(&statement - module.file.statements.data())
                        ? phrase("The kernel uses the kernel `{}`, so that is kept too.", other.name)
                        : phrase("`{}` is kept whole, so the kernel `{}` in it is kept too.", label, other.name));
        }
        for (const std::string& name : statement.binds) {
            const Symbol* symbol = module.model.moduleScope().find(name);
            if (!m_needs.variables.contains(symbol) || name == m_needs.kernel.name || !m_counted.insert(symbol).second)
                continue;
            std::set<const Statement*> binders;
            for (const Binding& binding : symbol->bindings) {
                const Statement& binder = outermostAt(module, binding.name->span.begin);
                if (isKept(module, binder) && binder.role != Role::Import && contains(binder.binds, name))
                    binders.insert(&binder);
            }
            if (binders.size() > 1)
                add(module, statement, phrase("`{}` is set {} times; each is kept, in order.", name, binders.size()));
        }
    }

    void aboutChanges() {
        for (const Change& change : m_needs.keptChanges) {
            const Statement& statement = outermostAt(*change.module, change.offset);
            // A statement that builds a value is no change to it.
            if (statement.binds.empty() || !contains(statement.binds, change.name))
                add(*change.module, statement,
                    phrase("`{}` may change a value that the kernel reads, so it is kept.",
                           labelOf(*change.module, statement)));
        }
        for (const Change& change : m_needs.droppedChanges) {
            const Statement& statement = outermostAt(*change.module, change.offset);
            if (!isKept(*change.module, statement))
                add(*change.module, statement,
                    phrase("`{}` is left out, but it changes `{}`, which the kernel reads.",
                           labelOf(*change.module, statement), change.name));
        }
    }

    void aboutLeftOut() {
        for (const Error& error : m_own.model.module().syntaxErrors)
            m_cautions.push_back(
                {error.line,
                 phrase("A statement that the kernel does not need is left out, with this fault: {}", error.cause)});
        for (const auto& [place, effect] : m_own.effects.on) {
            const bool setsEnvironment = effect.kind == Effect::Kind::Change &&
                                         effect.certainty == Certainty::Certain && effect.runner == nullptr &&
                                         place.symbol->meanings.front() + place.tail == "os.environ" &&
                                         !isInMainBlock(m_own.file, effect.offset);
            if (const Statement& statement = outermostAt(m_own, effect.offset);
                setsEnvironment && !isKept(m_own, statement))
                add(m_own, statement,
                    phrase("`{}` is left out, but it sets the environment, which the compiler may read.",
                           labelOf(m_own, statement)));
        }
        if (std::ranges::all_of(m_needs.foreignReads, [](const auto& read) { return isSdkPackage(read.first); }))
            return;
        for (const Symbol* symbol : m_own.model.moduleScope().symbols) {
            if (!symbol->references.empty() || symbol->bindings.empty() || !isImported(*symbol) ||
                m_needs.variables.contains(symbol))
                continue;
            const Binding& binding = symbol->bindings.front();
            const bool isModule =
                !binding.statement->as<Import>()->isFrom || isWithin(binding.qualifiedName, "torch_npu");
            const bool isKnown =
                (isCommonPackage(binding.qualifiedName) && !binding.qualifiedName.starts_with("torch_npu.")) ||
                symbol->name == "pytest";
            if (isModule && !isKnown &&
                !m_needs.modules.isLocal(m_own, *binding.statement->as<Import>(), aliasOf(binding)))
                add(m_own, outermostAt(m_own, binding.name->span.begin),
                    phrase(
                        "The import of `{}` is left out. Nothing reads its name, so it may be there for what it sets up.",
                        binding.qualifiedName));
        }
    }

    Needs& m_needs;
    SourceModule& m_own;
    const Assembly& m_assembly;
    std::vector<Caution> m_cautions;
    std::set<std::string> m_said;
    std::set<const Symbol*> m_counted;
};

} // namespace

std::vector<Caution> cautionsFor(Needs& needs, const ExportNames& names, const Assembly& assembly) {
    return Cautions(needs, assembly).run(names);
}

} // namespace kshelf::closure
