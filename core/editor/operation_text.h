// A row of the operation table in words.
#pragma once

#include "core/ir/operation_table.h"

namespace kshelf::editor {

/// "pl.load(dst_tile, src_tensor, offsets, *, order=...)".
std::string signatureOf(const ir::OperationInfo& info);
/// "tile in UB or L1, written".
std::string describeParameter(const ir::ParameterInfo& parameter);
/// Markdown: its signature, purpose, parameters, pipe, section and dtypes. A name may have several rows.
std::string describeOperation(std::string_view name);
/// Empty if every version of the API has it.
std::string describeVersion(const ir::OnlyVersion& only);

/// A Markdown code span that shows any text as it is.
std::string codeSpan(std::string_view text);

} // namespace kshelf::editor
