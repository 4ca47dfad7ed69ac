// Reads the comments at the top of a sample into their parts, and finds the record among them.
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
    bool inDocstring = false;

    /// It says that the stamp moved without a new run.
    bool isRestampNote() const { return label.starts_with("RE-STAMP"); }
};

/// A record of validation, which may or may not be a pass. It belongs to the file, its target and its date alone.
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
    /// The first such note, or null.
    const HeaderPart* restampNote() const;
    /// The parts that can bear on a record: all but the licence, the marker, the stamp and a docstring that holds none.
    std::vector<const HeaderPart*> statements() const;
};

/// `path` tells Ascend C, whose header is in `//` or `/* */` comments, from Python.
Header readHeader(std::string_view text, std::string_view path = {});

/// Whether text holds the line with which a copyright or licence notice starts.
bool readsAsCopyright(std::string_view text);

} // namespace kshelf
