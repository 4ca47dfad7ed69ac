// The language server: JSON-RPC, the life cycle and cancellation.
#pragma once

#include "core/editor/session.h"

namespace kshelf::lsp {

/// Serves standard input until `exit` or its end. True if `shutdown` came first.
bool serve(editor::Session& session);

} // namespace kshelf::lsp
