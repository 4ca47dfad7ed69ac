#pragma once

#include "core/base/error.h"

#include <tl/expected.hpp>

namespace kshelf {

template <typename T>
using Result = tl::expected<T, Error>;
using Failure = tl::unexpected<Error>;

inline Failure badInput(std::string cause, std::string path = {}, int line = 0) {
    return Failure(Error{Error::Kind::BadInput, std::move(cause), std::move(path), line});
}

inline Failure refusal(std::string cause, std::string path = {}, int line = 0) {
    return Failure(Error{Error::Kind::Refusal, std::move(cause), std::move(path), line});
}

} // namespace kshelf
