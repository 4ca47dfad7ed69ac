// The `textDocument/` methods: each hands its parameters to a function of core/editor.
#pragma once

#include "app/lsp/protocol.h"

#include <QTemporaryDir>

namespace kshelf::lsp {

class Documents final {
public:
    using Notify = void (*)(const char* method, const Json& params);

    Documents(editor::Session& session, Client client, Notify notify)
        : m_session(session), m_client(client), m_notify(notify) {}

    /// Throws `ProtocolError`.
    Json answer(const std::string& method, const Json& params);
    /// Passes over a notification that it does not know. Throws `ProtocolError`.
    void notice(const std::string& method, const Json& params);
    /// For each document whose findings are out of date.
    void publishDiagnostics();

private:
    void open(const Json& item);
    void change(OpenDocument& open, const Json& params);
    void outdateShelves();
    void publish(OpenDocument& open);

    Json hover(OpenDocument& open, const Json& params);
    Json completion(OpenDocument& open, const Json& params);
    Json inlayHint(OpenDocument& open, const Json& params);
    Json codeAction(OpenDocument& open, const Json& params);
    Json definition(OpenDocument& open, const Json& params);
    std::string copyOf(const SourceFile& sample);

    editor::Session& m_session;
    Client m_client;
    Notify m_notify;
    std::map<std::string, OpenDocument> m_open; ///< By URI.
    std::optional<QTemporaryDir> m_copies;
};

} // namespace kshelf::lsp
