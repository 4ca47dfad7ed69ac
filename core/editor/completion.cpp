#include "core/editor/buffer.h"
#include "core/editor/cursor.h"
#include "core/editor/features.h"
#include "core/editor/operation_text.h"

namespace kshelf::editor {
namespace {

using Passing = ir::ParameterInfo::Passing;
using Completions = std::vector<Completion>;

void addOnce(Completions& all, Completion one) {
    if (std::ranges::find(all, one.text, &Completion::text) == all.end())
        all.push_back(std::move(one));
}

Completions membersOf(const std::string& prefix) {
    Completions all;
    const auto add = [&](std::string_view name, Completion member) {
        if (!name.starts_with(prefix))
            return;
        name.remove_prefix(prefix.size());
        member.text = name.substr(0, name.find('.'));
        // `pl` has that namespace as `Vf`.
        if (member.text != "vf")
            addOnce(all, member.text == name ? member : Completion{Completion::Kind::Namespace, member.text});
    };
    for (const ir::OperationInfo& info : ir::operationTable()) {
        const std::string version = describeVersion(info.only);
        add(info.name, {.kind = Completion::Kind::Operation,
                        .detail = signatureOf(info),
                        .description = info.description + (version.empty() ? "" : " (" + version + ')')});
    }
    for (const auto& [name, only] : ir::apiNames())
        add(name, {.detail = describeVersion(only)});
    return all;
}

Completions keywordsOf(const Cursor::OpenCall& call) {
    Completions all;
    for (const ir::OperationInfo& info : ir::operationTable()) {
        for (std::size_t index = 0; info.name == call.callee && index < info.parameters.size(); ++index) {
            const ir::ParameterInfo& parameter = info.parameters[index];
            const bool isOpen = parameter.passing == Passing::Keyword ||
                                (parameter.passing == Passing::Either && index >= call.positions);
            if (isOpen && !contains(call.keywords, parameter.name) && !contains(call.keywords, parameter.alias))
                addOnce(all, {Completion::Kind::Keyword, parameter.name + '=', describeParameter(parameter)});
        }
    }
    return all;
}

} // namespace

Completions completionsAt(const Document& document, Position position) {
    if (!document.isPython())
        return {};
    const SourceFile& file = *document.source();
    const Cursor cursor(*file.code()->model, offsetIn(file.text(), position));
    if (const auto prefix = cursor.dslPrefix())
        return membersOf(*prefix);
    const auto call = cursor.openCall();
    return call ? keywordsOf(*call) : Completions();
}

} // namespace kshelf::editor
