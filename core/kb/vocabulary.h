// Tells which words of a record or an index cell are understood.
//
// There is no end to the ways of saying no, so none is listed. resources/data/vocabulary.json holds the words that
// state a plain fact. Any other word may deny, withdraw or plan something, and is not understood.
#pragma once

#include <QStringList>

namespace kshelf {

/// How a sentence must be worded to be understood.
enum class Wording {
    Result, ///< Only in the words in which results are given.
    Prose,  ///< In those, and in everyday prose.
    /// If it names a mechanism, it may also use any word where no verdict can stand: "double buffering faults here".
    Remark,
};

/// A result if the text is about a run, a test or a date; a remark if it is about the code.
Wording wordingOf(const QString& text, const QStringList& ownWords = {});

/// The first word that is not understood; empty if all are. `ownWords`, such as the names of kernels, are understood
/// too.
QString firstUnknownWord(const QString& text, Wording wording, const QStringList& ownWords = {});

/// Whether it has any word for a run, a test or a result, for better or worse.
bool speaksOfRun(const QString& text);

/// Whether it names a part of how a kernel works: a tile, a pipe, an operation.
bool namesMechanism(const QString& text, const QStringList& ownWords = {});

} // namespace kshelf
