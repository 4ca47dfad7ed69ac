#pragma once

#include <string>

namespace kshelf {

struct Error {
    enum class Kind {
        BadInput, ///< A wrong call, or input that cannot be read.
        NotText,  ///< Input whose bytes cannot be decoded.
        Refusal,  ///< Understood, but not done.
    };

    Kind kind = Kind::BadInput;
    std::string cause;
    std::string path; ///< Empty when no file is at fault.
    int line = 0;     ///< 0 when no line is at fault.

    /// "path:line: cause", without the parts that are unknown.
    std::string message() const;
};

} // namespace kshelf
