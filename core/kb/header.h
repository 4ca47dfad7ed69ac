#pragma once

#include "core/base/lines.h"
#include "core/base/text.h"

#include <optional>

namespace kshelf {

/// One part of a sample's header, in its own words and without the `#` signs.
struct HeaderPart {
    enum class Kind { Licence, Prose, Marker, Status, Stamp, Note };

    Kind kind = Kind::Prose;
    std::string label; ///< Of a note: "KEY FIX", "RE-STAMP BASIS (why)".
    std::string text;  ///< With its line breaks.
    LineRange lines;
};

/// A record of validation. It belongs to the file, its target and its date, and to nothing else.
struct Record {
    std::string target; ///< Empty when the record gives none; so is the date.
    std::string date;
    std::string text; ///< Whole, with what follows the stamp: results often stand there.
    int line = 0;
    bool namesSdk = false;
};

struct Header {
    std::vector<HeaderPart> parts;
    std::optional<Record> record;

    std::vector<HeaderPart> notes() const;
    /// The note that says the stamp moved without a new run, or null.
    const HeaderPart* restampNote() const;
};

Header readHeader(std::string_view text);

/// Whether text holds the line with which a copyright or licence notice starts.
bool readsAsCopyright(std::string_view text);

} // namespace kshelf
