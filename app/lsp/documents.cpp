#include "app/lsp/documents.h"

#include "core/base/paths.h"

#include <nlohmann/json.hpp>

namespace kshelf::lsp {
namespace {

Position positionFrom(const Json& params, const OpenDocument& open) {
    return open.buffer.positionOf(pointFrom(memberOf(params, "position")));
}

} // namespace

Json Documents::answer(const std::string& method, const Json& params) {
    static const std::map<std::string, Json (Documents::*)(OpenDocument&, const Json&)> handlers{
        {"textDocument/hover", &Documents::hover},
        {"textDocument/completion", &Documents::completion},
        {"textDocument/inlayHint", &Documents::inlayHint},
        {"textDocument/codeAction", &Documents::codeAction},
        {"textDocument/definition", &Documents::definition}};
    if (!handlers.contains(method))
        throw ProtocolError(ErrorCode::MethodNotFound, "there is no method " + method);
    const auto found = m_open.find(stringFrom(memberOf(params, "textDocument"), "uri"));
    return found != m_open.end() ? (this->*handlers.at(method))(found->second, params) : Json();
}

void Documents::notice(const std::string& method, const Json& params) {
    const Json& item = memberOf(params, "textDocument");
    const auto found = m_open.find(stringOf(item, "uri"));
    if (method == "textDocument/didOpen") {
        open(item);
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
        // A file that is saved for the first time now has a place in its knowledge base.
        if (found != m_open.end())
            change(found->second, {});
        outdateShelves();
    } else if (method == "textDocument/didChange" && found != m_open.end()) {
        change(found->second, params);
    } else if (method == "textDocument/didClose" && found != m_open.end()) {
        m_notify("textDocument/publishDiagnostics", {{"uri", found->first}, {"diagnostics", Json::array()}});
        m_open.erase(found);
        outdateShelves();
    }
}

void Documents::open(const Json& item) {
    const std::string uri = stringFrom(item, "uri");
    OpenDocument opened{uri, pathFrom(uri, stringOf(item, "languageId")),
                        integerOf(memberOf(item, "version")).value_or(0),
                        editor::Buffer(stringFrom(item, "text"), m_client.unit)};
    change(m_open.insert_or_assign(uri, std::move(opened)).first->second, {});
}

void Documents::change(OpenDocument& open, const Json& params) {
    editor::Buffer changed = open.buffer; // so that a malformed change leaves the document as it was
    for (const Json& each : itemsOf(memberOf(params, "contentChanges"))) {
        if (const Json& range = memberOf(each, "range"); range.is_null())
            changed = editor::Buffer(stringFrom(each, "text"), m_client.unit);
        else
            changed.replace(pointFrom(memberOf(range, "start")), pointFrom(memberOf(range, "end")),
                            stringFrom(each, "text"));
    }
    open.buffer = std::move(changed);
    open.version = integerOf(memberOf(params, "textDocument", "version")).value_or(open.version);
    open.document = std::make_unique<const editor::Document>(open.path, open.buffer.text());
    open.findings.reset();
    if (!open.document->shelf().empty())
        outdateShelves();
}

/// In a knowledge base, one file's findings depend on the others.
void Documents::outdateShelves() {
    for (auto& [uri, open] : m_open) {
        if (!open.document->shelf().empty())
            open.findings.reset();
    }
}

void Documents::publishDiagnostics() {
    for (auto& [uri, open] : m_open)
        publish(open);
}

void Documents::publish(OpenDocument& open) {
    if (open.findings)
        return;
    open.findings.emplace(); // so that a failure is not tried again until the next edit
    open.findings = m_session.findingsIn(*open.document);
    Json diagnostics = Json::array();
    for (const Finding& finding : *open.findings)
        diagnostics.push_back(diagnosticJson(finding, open, m_client));
    m_notify("textDocument/publishDiagnostics",
             {{"uri", open.uri}, {"version", open.version}, {"diagnostics", diagnostics}});
}

Json Documents::hover(OpenDocument& open, const Json& params) {
    const auto found = editor::hoverAt(m_session, *open.document, positionFrom(params, open));
    return found ? hoverJson(*found, open, m_client) : Json();
}

Json Documents::completion(OpenDocument& open, const Json& params) {
    Json items = Json::array();
    for (const editor::Completion& each : editor::completionsAt(*open.document, positionFrom(params, open)))
        items.push_back(completionJson(each));
    return items;
}

Json Documents::inlayHint(OpenDocument& open, const Json& params) {
    Json hints = Json::array();
    for (const editor::Hint& hint :
         editor::addressHints(*open.document, rangeFrom(memberOf(params, "range"), open.buffer)))
        hints.push_back(hintJson(hint, open));
    return hints;
}

Json Documents::codeAction(OpenDocument& open, const Json& params) {
    const Range range = rangeFrom(memberOf(params, "range"), open.buffer);
    const Strings wanted = stringsOf(memberOf(params, "context", "only"));
    constexpr int automatic = 2;
    const auto trigger = integerOf(memberOf(params, "context", "triggerKind")) == automatic ? editor::Trigger::Automatic
                                                                                            : editor::Trigger::User;
    publish(open);
    Json actions = Json::array();
    for (const editor::Action& action :
         editor::actionsAt(m_session, *open.document, open.findings.value_or(Findings()), range, trigger)) {
        Json json = actionJson(action, open, m_client);
        const auto covers = [&](const std::string& kind) {
            return (stringOf(json, "kind") + '.').starts_with(kind + '.');
        };
        if (wanted.empty() || std::ranges::any_of(wanted, covers))
            actions.push_back(std::move(json));
    }
    return actions;
}

Json Documents::definition(OpenDocument& open, const Json& params) {
    constexpr int warning = 2;
    const auto found = editor::sampleAt(m_session, *open.document, positionFrom(params, open));
    if (!found)
        m_notify("window/showMessage", {{"type", warning}, {"message", printable(found.error().message())}});
    const std::optional<editor::SamplePlace> place = found.value_or(std::nullopt);
    if (!place)
        return {};
    return locationJson(place->diskPath.empty() ? copyOf(*place->source) : place->diskPath, place->range,
                        editor::Buffer(std::string(place->source->text()), m_client.unit));
}

/// An editor cannot open what is built into the program, so it gets a read-only copy that goes when the server does.
std::string Documents::copyOf(const SourceFile& sample) {
    const QTemporaryDir& folder = m_copies ? *m_copies : m_copies.emplace();
    QFile copy(folder.filePath(QString::fromStdString(fs::path(sample.path()).filename().string())));
    const auto size = std::ssize(sample.text());
    if (!copy.exists() && !(copy.open(QIODevice::WriteOnly) && copy.write(sample.text().data(), size) == size &&
                            copy.setPermissions(QFile::ReadOwner)))
        throw ProtocolError(ErrorCode::InternalError, "no temporary copy of " + sample.path() + " can be written");
    return copy.fileName().toStdString();
}

} // namespace kshelf::lsp
