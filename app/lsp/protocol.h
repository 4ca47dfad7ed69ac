// The protocol's JSON structures, to and from the editor functions' own.
#pragma once

#include "core/base/json.h"
#include "core/editor/buffer.h"
#include "core/editor/features.h"

#include <stdexcept>

namespace kshelf::lsp {

enum class ErrorCode {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestCancelled = -32800,
};

/// Ends the handling of one message.
struct ProtocolError : std::runtime_error {
    ProtocolError(ErrorCode reason, const std::string& message) : std::runtime_error(message), code(reason) {}

    ErrorCode code;
};

/// What the client said it can do.
struct Client {
    editor::Unit unit = editor::Unit::Utf16;
    bool showsMarkdown = false;
    bool takesVersionedEdits = false;
};

/// A document as the client holds it.
struct OpenDocument {
    std::string uri;
    std::string path;
    long long version = 0;
    editor::Buffer buffer;
    std::unique_ptr<const editor::Document> document;
    std::optional<Findings> findings; ///< Nothing if they are out of date.
};

// These throw InvalidParams.
std::string stringFrom(const Json& object, const char* key);
editor::Point pointFrom(const Json& position);
Range rangeFrom(const Json& range, const editor::Buffer& buffer);

Client clientFrom(const Json& capabilities);
/// A text without a file gets a bare name, with the extension of its language.
std::string pathFrom(const std::string& uri, const std::string& language);

Json initializeResult(const Client& client);
Json locationJson(const std::string& path, Range range, const editor::Buffer& buffer);
Json diagnosticJson(const Finding& finding, const OpenDocument& open, const Client& client);
Json hoverJson(const editor::Hover& hover, const OpenDocument& open, const Client& client);
Json completionJson(const editor::Completion& completion);
Json hintJson(const editor::Hint& hint, const OpenDocument& open);
Json actionJson(const editor::Action& action, const OpenDocument& open, const Client& client);

} // namespace kshelf::lsp
