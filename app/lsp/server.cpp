#include "app/lsp/server.h"

#include "app/lsp/documents.h"
#include "app/lsp/transport.h"

#include <nlohmann/json.hpp>

#include <deque>

namespace kshelf::lsp {
namespace {

void send(const Json& members) {
    Transport::send(merged({{"jsonrpc", "2.0"}}, members).dump(-1, ' ', false, Json::error_handler_t::replace));
}

void notify(const char* method, const Json& params) {
    send({{"method", method}, {"params", params}});
}

void sendError(const Json& id, ErrorCode code, const std::string& message) {
    send({{"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}});
}

/// A notification has no answer, so its failure goes to the client's log.
void logError(const std::string& message) {
    notify("window/logMessage", {{"type", 1}, {"message", printable(message)}});
}

bool isId(const Json& id) {
    return id.is_string() || id.is_number();
}

class Server final {
public:
    explicit Server(editor::Session& session) : m_session(session) {}

    bool run() {
        while (receive()) {
            const Json message = std::move(m_queue.front());
            m_queue.pop_front();
            if (stringOf(message, "method") == "exit")
                break;
            if (message.contains("id"))
                answer(message);
            else
                notice(message);
            publishDiagnostics();
        }
        return m_isShutDown;
    }

private:
    /// Queues all that has arrived, so that a cancellation can overtake its request. False at the end of the input.
    bool receive() {
        while (const auto content = m_transport.receive(m_queue.empty()))
            admit(*content);
        return !m_queue.empty();
    }

    void admit(const Result<std::string>& content) {
        auto message = content.and_then([](const std::string& text) { return parseJson(text, "the message"); });
        if (!message) {
            sendError({}, ErrorCode::ParseError, message.error().message());
            return;
        }
        const Json& id = memberOf(*message, "id");
        if (!message->contains("method") && (message->contains("result") || message->contains("error")))
            return; // a response, although this server asks nothing
        if (stringOf(*message, "jsonrpc") != "2.0" || !memberOf(*message, "method").is_string() ||
            (message->contains("id") && !isId(id)))
            sendError(isId(id) ? id : Json(), ErrorCode::InvalidRequest, "this is no JSON-RPC 2.0 request");
        else if (stringOf(*message, "method") == "$/cancelRequest" && !isId(id))
            cancel(memberOf(*message, "params", "id"));
        else
            m_queue.push_back(std::move(*message));
    }

    /// A request that has been started is answered as usual.
    void cancel(const Json& id) {
        const auto isIt = [&](const Json& message) { return memberOf(message, "id") == id; };
        if (isId(id) && std::erase_if(m_queue, isIt) > 0)
            sendError(id, ErrorCode::RequestCancelled, "the request was cancelled");
    }

    Json resultOf(const std::string& method, const Json& params) {
        if (m_isShutDown)
            throw ProtocolError(ErrorCode::InvalidRequest, "the server has been shut down");
        if (method == "initialize") {
            if (m_documents)
                throw ProtocolError(ErrorCode::InvalidRequest, "the server is initialized already");
            const Client client = clientFrom(memberOf(params, "capabilities"));
            m_documents.emplace(m_session, client, notify);
            return initializeResult(client);
        }
        if (!m_documents)
            throw ProtocolError(ErrorCode::ServerNotInitialized, "the first request must be initialize");
        m_isShutDown = method == "shutdown";
        return m_isShutDown ? Json() : m_documents->answer(method, params);
    }

    void answer(const Json& request) {
        const Json& id = memberOf(request, "id");
        try {
            const Json result = resultOf(stringOf(request, "method"), memberOf(request, "params"));
            send({{"id", id}, {"result", result}});
        } catch (const ProtocolError& error) {
            sendError(id, error.code, error.what());
        } catch (const std::exception& error) {
            sendError(id, ErrorCode::InternalError, error.what());
        }
    }

    void notice(const Json& notification) {
        const std::string method = stringOf(notification, "method");
        try {
            if (m_documents && !m_isShutDown)
                m_documents->notice(method, memberOf(notification, "params"));
        } catch (const std::exception& error) {
            logError(method + ": " + error.what());
        }
    }

    /// Not while a further edit waits, which would outdate them at once.
    void publishDiagnostics() {
        const auto isEdit = [](const Json& message) { return stringOf(message, "method") == "textDocument/didChange"; };
        try {
            if (m_documents && !m_isShutDown && std::ranges::none_of(m_queue, isEdit))
                m_documents->publishDiagnostics();
        } catch (const std::exception& error) {
            logError(error.what());
        }
    }

    editor::Session& m_session;
    Transport m_transport;
    std::deque<Json> m_queue;
    std::optional<Documents> m_documents; ///< Nothing before `initialize`.
    bool m_isShutDown = false;
};

} // namespace

bool serve(editor::Session& session) {
    return Server(session).run();
}

} // namespace kshelf::lsp
