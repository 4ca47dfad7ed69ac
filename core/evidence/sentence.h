// Splits a record into sentences, and reads one: what it reports, and what in it is not understood.
#pragma once

#include "core/evidence/record_reading.h"

#include <QStringList>

namespace kshelf {

struct Sentence {
    /// Where it stands, which decides what it may say.
    enum class Place { Elsewhere, AfterStatus, FixNote, RestampNote };

    QString text; ///< With its line breaks.
    int line = 0;
    Place place = Place::Elsewhere;
};

/// `text` starts at `line`. A line that was only wrapped goes on with its sentence.
std::vector<Sentence> sentencesOf(const QString& text, int line);

/// The sentence with blanks in place of what it tells of the time before a fix, or of a control experiment.
QString presentPartOf(const Sentence& sentence, const QStringList& ownWords);

/// The smallest tolerance that the text states, or `fallback` if that is smaller.
double toleranceIn(const QString& text, double fallback);

/// Why the present part of a sentence is not understood; empty if it is. An error above `tolerance` is no pass, unless
/// the sentence states a tolerance of its own.
std::string faultOf(const QString& present, Sentence::Place place, double tolerance, const QStringList& ownWords);

Reported reportedBy(const QString& present);

} // namespace kshelf
