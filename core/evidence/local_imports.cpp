#include "core/evidence/local_imports.h"

#include "core/base/paths.h"
#include "core/kernel/dialect.h"
#include "core/python/semantic/model.h"
#include "core/python/words.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace kshelf {
namespace {

using namespace python;

/// The folders that hold each Python file or package, by its name.
struct ModuleFolders {
    explicit ModuleFolders(const Snapshot& snapshot) {
        for (const fs::path path : snapshot.paths()) {
            const fs::path module = path.filename() == "__init__.py" ? path.parent_path() : path;
            if (path.extension() == ".py")
                byName[module.stem().string()].push_back(module.parent_path().generic_string());
        }
    }
    std::map<std::string, Strings> byName;
};

class ImportResolver final {
public:
    ImportResolver(const Snapshot& snapshot, const KernelFile& file, const std::string& path)
        : m_snapshot(snapshot), m_file(file), m_model(*file.model),
          m_folder(fs::path(path).parent_path().generic_string()) {}

    Strings run() {
        std::vector<const Node*> loads;
        for (const Stmt* statement : m_model.module().body) {
            walk(*statement, [&](const Node& node) {
                const auto* attribute = node.as<Attribute>();
                if (attribute != nullptr && attribute->name == "path" &&
                    m_model.qualifiedName(*attribute) == "sys.path")
                    m_changesPath = true;
                if (node.is<Import>() || node.is<Call>())
                    loads.push_back(&node);
            });
        }
        for (const Node* node : loads) {
            if (const auto* import = node->as<Import>())
                addImport(*import);
            else
                addLoad(*node->as<Call>());
        }
        return std::move(m_paths);
    }

private:
    void addImport(const Import& import) {
        std::string base = m_folder;
        for (int level = 1; level < import.level; ++level)
            base = joinPath(base, "..");
        for (const Alias& alias : import.names) {
            const std::string module(import.isFrom ? import.module : alias.path);
            const std::string member = import.isFrom ? std::string(alias.path) : std::string();
            if (import.level == 0)
                addAbsolute(module, member, isNeededByKernel(module, alias));
            else if (!addBelow(base, module, member))
                appendOnce(m_paths, joinPath(base, pathOf(module.empty() ? member : module) + ".py"));
        }
    }

    /// A kernel's code takes nothing from a library but its SDK, torch, NumPy and Python's own.
    bool isNeededByKernel(std::string_view module, const Alias& alias) const {
        const std::string_view package = packageOf(module);
        if (alias.bound == nullptr || isStandardModule(package) || isSdkPackage(sdkName(m_model, *alias.bound)) ||
            isOneOf(package, {"torch", "torch_npu", "numpy", "pypto"}))
            return false;
        return std::ranges::any_of(m_model.symbolOf(*alias.bound).references, [&](const Reference& reference) {
            const Role role = m_file.statements[m_file.statementAt(reference.name->span.begin)].role;
            return role == Role::Kernel || role == Role::DeviceHelper || role == Role::Factory ||
                   role == Role::Constant;
        });
    }

    /// `import_module("a")`, and `run_path`, `spec_from_file_location` or `open` of a path that ends in "a.py".
    void addLoad(const Call& call) {
        if (call.arguments.empty())
            return;
        const std::string callee = m_model.qualifiedName(*call.function);
        if (const auto name = stringOf(&m_model.valueOf(*call.arguments.front()));
            name && isOneOf(callee, {"importlib.import_module", "builtins.__import__", "runpy.run_module",
                                     "pytest.importorskip"}))
            addAbsolute(std::string(*name), {}, false);
        if (!isOneOf(callee, {"importlib.util.spec_from_file_location", "importlib.machinery.SourceFileLoader",
                              "runpy.run_path", "builtins.exec"}))
            return;
        for (const Expr* argument : call.arguments) {
            walk(m_model.valueOf(*argument), [&](const Node& node) {
                const auto name = stringOf(node.as<Constant>());
                if (name && name->ends_with(".py") && !addBelow(m_folder, fs::path(*name).stem().string(), {}))
                    addAnywhere(fs::path(*name).stem().string(), {});
            });
        }
    }

    /// Python looks beside the file. Its tests may be started from any folder above, or put one on `sys.path`.
    void addAbsolute(const std::string& module, const std::string& member, bool mustBeLocal) {
        for (fs::path folder = m_folder;; folder = folder.parent_path()) {
            if (addBelow(folder.generic_string(), module, member))
                return;
            if (!folder.has_relative_path())
                break;
        }
        mustBeLocal = mustBeLocal || module.ends_with("_golden") || module == "golden";
        if ((m_changesPath || mustBeLocal) && !addAnywhere(module, member) && mustBeLocal)
            appendOnce(m_paths, joinPath(m_folder, pathOf(module) + ".py"));
    }

    bool addAnywhere(const std::string& module, const std::string& member) {
        const auto& folders = m_snapshot.derived<ModuleFolders>().byName;
        const auto found = folders.find(module.substr(0, module.find('.')));
        for (const std::string& folder : found != folders.end() ? found->second : Strings())
            addBelow(folder, module, member);
        return found != folders.end();
    }

    /// Importing `a.b` runs `a/__init__.py` and `a/b.py`, and a member of a package may be a module too.
    bool addBelow(const std::string& folder, const std::string& module, const std::string& member) {
        const std::string dotted = module + '.' + member;
        bool found = module.empty() && add(joinPath(folder, "__init__.py"));
        std::string path = folder;
        for (const std::string_view part : split(dotted, '.')) {
            if (part.empty())
                continue;
            path = joinPath(path, part);
            found = add(path + "/__init__.py") || add(path + ".py") || found;
        }
        return found;
    }

    bool add(const std::string& path) {
        if (m_snapshot.has(path))
            appendOnce(m_paths, path);
        return m_snapshot.has(path);
    }

    static std::string pathOf(const std::string& module) { return boost::replace_all_copy(module, ".", "/"); }

    const Snapshot& m_snapshot;
    const KernelFile& m_file;
    const SemanticModel& m_model;
    std::string m_folder;
    bool m_changesPath = false;
    Strings m_paths;
};

} // namespace

Strings localImportsOf(const Snapshot& snapshot, const KernelFile& file, const std::string& path) {
    return ImportResolver(snapshot, file, path).run();
}

} // namespace kshelf
