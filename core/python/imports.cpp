#include "core/python/imports.h"

#include "core/base/text.h"

namespace kshelf::python {
inline namespace untyped {
namespace {

std::string withoutSpace(std::string_view text) {
    std::string result(text);
    std::erase_if(result, [](char byte) { return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\\'; });
    return result;
}

ImportedName importedName(const Node& item, const std::string& from) {
    const bool aliased = item.is("aliased_import");
    const std::string written = withoutSpace(aliased ? item["name"].text : item.text);
    ImportedName name{.bound = written.substr(0, written.find('.')), .loads = written, .text = written};
    if (!from.empty())
        name.loads = from + (from.ends_with('.') ? "" : ".") + written;
    if (aliased) {
        name.bound = item["alias"].text;
        name.text += " as " + name.bound;
    }
    name.meaning = aliased || !from.empty() ? name.loads : name.bound;
    return name;
}

} // namespace

Import importOf(const Node& statement) {
    Import import;
    if (!isOneOf(statement.kind, {"import_statement", "import_from_statement", "future_import_statement"}))
        return import;
    import.from = statement.is("future_import_statement") ? "__future__" : withoutSpace(statement["module_name"].text);
    for (const Node& item : statement.children) {
        if (item.role == "name" || item.is("wildcard_import"))
            import.names.push_back(importedName(item, import.from));
    }
    return import;
}

Aliases::Aliases(const Node& module, const std::vector<std::string>& knownModules) {
    const auto learn = [&](const Node& statement) {
        const Import import = importOf(statement);
        if (import.isStar() && contains(knownModules, import.from))
            m_starModule = import.from;
        for (const ImportedName& name : import.names)
            m_meanings.emplace(name.bound, name.meaning);
    };
    // The first meaning stays, so the module's own imports come before those inside its functions.
    for (const Node& statement : module.children)
        learn(statement);
    walk(module, learn);

    for (const Node& statement : module.children) {
        const Node& assignment = expressionOf(statement);
        const std::string value = assignment.is("assignment") ? dottedName(assignment["right"]) : std::string();
        if (assignment["left"].is("identifier") && m_meanings.contains(value.substr(0, value.find('.'))))
            m_meanings.emplace(assignment["left"].text, resolve(value));
    }
    if (m_starModule.empty())
        return;
    for (const Node& statement : module.children) {
        const std::string defined(undecorated(statement)["name"].text);
        if (!defined.empty())
            m_meanings.emplace(defined, defined);
    }
}

std::string Aliases::resolve(std::string_view dotted) const {
    const std::string_view head = dotted.substr(0, dotted.find('.'));
    if (const auto found = m_meanings.find(head); found != m_meanings.end())
        return found->second + std::string(dotted.substr(head.size()));
    return m_starModule.empty() || dotted.empty() ? std::string(dotted) : m_starModule + '.' + std::string(dotted);
}

} // namespace untyped
} // namespace kshelf::python
