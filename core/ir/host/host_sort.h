// What a value in host code is, as far as the wrapper boundary cares.
#pragma once

namespace kshelf::ir {

/// `Plain` is any other host data: a string, a dtype, a logger.
enum class HostSort { Unknown, None, Number, Plain, Stream, Tensor, List, Dictionary, Object };

} // namespace kshelf::ir
