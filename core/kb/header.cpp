#include "core/kb/header.h"

#include "core/base/regex.h"
#include "core/kb/claims.h"
#include "core/kb/stamp.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {
namespace {

using Kind = HeaderPart::Kind;

struct ProseLine {
    int number = 0;
    std::string_view text; ///< Without the `#` and one space.
    bool inDocstring = false;
};

using ProseLines = std::vector<ProseLine>;

/// Comment and docstring lines: all before the first code, and any later run that starts within the claim's reach.
std::vector<ProseLines> leadingPythonProse(std::string_view text) {
    std::vector<ProseLines> runs(1);
    std::string_view openQuote;
    int number = 0;
    for (std::size_t start = 0; start < text.size();) {
        std::string_view line = text.substr(start, text.find('\n', start) - start);
        start += line.size() + 1;
        ++number;
        if (openQuote.empty() && runs.size() == 1 && (line.starts_with(R"(""")") || line.starts_with("'''"))) {
            openQuote = line.substr(0, 3);
            line.remove_prefix(3);
        }
        if (!openQuote.empty()) {
            const auto close = line.find(openQuote);
            runs.back().push_back({number, trimEnd(line.substr(0, close)), true});
            openQuote = close == std::string_view::npos ? openQuote : std::string_view();
        } else if (line.starts_with('#')) {
            runs.back().push_back({number, trimEnd(line.substr(line.starts_with("# ") ? 2 : 1))});
        } else if (!trim(line).empty() && number >= claimLines) {
            break;
        } else if (!trim(line).empty() && (runs.size() == 1 || !runs.back().empty())) {
            runs.emplace_back();
        }
    }
    return runs;
}

/// The comments before the first code of a C++ file. Their lines may start with `#`, as in Python.
ProseLines leadingCppComments(std::string_view text) {
    ProseLines prose;
    bool inBlock = false;
    int number = 0;
    for (std::string_view line : splitLines(text)) {
        ++number;
        line = trim(line);
        inBlock = inBlock || line.starts_with("/*");
        if (!inBlock && !line.empty() && !line.starts_with("//") && (!line.starts_with('#') || isDirective(line)))
            break;
        if (const auto close = line.find("*/"); inBlock && close != std::string_view::npos) {
            inBlock = false;
            line = line.substr(0, close);
        }
        for (const char* marks : {"/*", "#"}) {
            line.remove_prefix(std::min(line.find_first_not_of(marks), line.size()));
            line.remove_prefix(line.starts_with(' ') && !line.starts_with("  ") ? 1 : 0);
        }
        prose.push_back({number, trimEnd(line)});
    }
    return prose;
}

bool isClaim(const ProseLine& line) {
    // Upstream's test also fires on a pass over the data, which records nothing.
    static const Regex noun(
        R"((?i)\b(?:a|one|single|first|second|third|last|each|per|same|extra|this|that)[\s-]+pass\.)");
    return line.number <= claimLines && claimsResult(std::string(line.text) + '\n') &&
           claimsResult(noun.replaced(line.text, "") + '\n');
}

bool isStatus(std::string_view line) {
    return lower(trimStart(line)).starts_with("status:");
}

bool isRule(std::string_view line) {
    return line.size() >= 8 && line.find_first_not_of("-= ") == std::string_view::npos;
}

bool startsRecord(std::string_view line) {
    return hasProvenanceMarker(line) || hasStampLabel(line) || isStatus(line);
}

bool readsAsLicence(std::string_view line) {
    static const Regex terms(R"((?i)\blicen[cs]e|\bwarrant|\bpermission\b|\bredistribut)");
    return readsAsCopyright(line) || terms.finds(line);
}

/// How many lines the licence takes: to its dashed rule, else to the end of its last paragraph.
std::size_t licenceLength(const ProseLines& prose) {
    std::size_t length = 0;
    bool inNotice = false;
    for (std::size_t i = 0; i < prose.size() && !startsRecord(prose[i].text); ++i) {
        const bool paragraphBreak = prose[i].text.empty() || (i > 0 && prose[i].number != prose[i - 1].number + 1);
        inNotice = (inNotice && !paragraphBreak) || readsAsLicence(prose[i].text);
        if (length > 0 && isRule(prose[i].text))
            return i + 1;
        if (inNotice)
            length = i + 1;
    }
    return length;
}

std::optional<HeaderPart> partStartedBy(std::string_view line) {
    static const Regex note(
        R"(^\s*((?:[A-Z][A-Z-]+ (?:[A-Z][A-Z-]* )*)?[A-Z][A-Z-]{2,}(?: \([^)]*\))?):(?:\s+(.*))?$)");
    if (hasProvenanceMarker(line))
        return HeaderPart{.kind = Kind::Marker, .text = std::string(line)};
    if (hasStampLabel(line) && trimStart(line).starts_with("VALIDATED"))
        return HeaderPart{.kind = Kind::Stamp, .text = std::string(line)};
    if (isStatus(line))
        return HeaderPart{.kind = Kind::Status, .text = std::string(line)};
    if (const auto match = boost::contains(line, ":") ? note.first(line) : std::nullopt;
        match && (!line.starts_with(' ') || boost::contains((*match)[1], " ") || (*match)[1].size() > 6))
        return HeaderPart{.kind = Kind::Note, .label = (*match)[1], .text = (*match)[2]};
    return std::nullopt;
}

bool continues(const HeaderPart& part, const ProseLine& line) {
    constexpr int markerLines = 3;
    if (line.text.empty() || line.number != part.lines.last + 1 || line.inDocstring != part.inDocstring)
        return false;
    if (part.kind == Kind::Marker)
        return line.number - part.lines.first < markerLines;
    if (part.kind == Kind::Status)
        return line.text.starts_with(' ');
    return part.kind == Kind::Note || part.kind == Kind::Prose;
}

std::vector<HeaderPart> partsOf(const ProseLines& prose, bool mayHoldLicence) {
    std::vector<HeaderPart> parts;
    const std::size_t licence = mayHoldLicence ? licenceLength(prose) : 0;
    for (std::size_t i = 0; i < prose.size(); ++i) {
        const ProseLine& line = prose[i];
        auto started = i < licence ? std::nullopt : partStartedBy(line.text);
        if (!started && !parts.empty() && (i < licence || continues(parts.back(), line))) {
            parts.back().text.append("\n").append(trimStart(line.text));
            parts.back().lines.last = line.number;
        } else if (i < licence || !line.text.empty()) {
            parts.push_back(started.value_or(HeaderPart{.kind = i < licence ? Kind::Licence : Kind::Prose,
                                                        .text = std::string(trimStart(line.text))}));
            parts.back().lines = {line.number, line.number};
            parts.back().inDocstring = line.inDocstring;
        }
    }
    return parts;
}

void readTargetAndDate(Record& record, const std::string& statement) {
    static const Regex date(R"(\b(\d{4}-\d\d-\d\d)\b)");
    static const Regex verified(R"((?i)verified on (.*? NPU))");
    if (const auto status = readStatusLine(statement)) {
        record.target = status->target;
        record.date = status->date;
        return;
    }
    if (const auto target = verified.first(statement))
        record.target = target->at(1);
    if (const auto day = date.first(statement))
        record.date = day->at(1);
}

std::optional<Record> recordOf(const std::vector<HeaderPart>& parts, int claimLine) {
    static const Regex sdk(R"((?i)\b(?:CANN|SDK|toolkit)\b[\s:v-]*(?:version\s*)?\d)");
    // A figure under "STATUS: FAILED" is no record of validation.
    if (std::ranges::any_of(
            parts, [](const HeaderPart& part) { return part.kind == Kind::Status && !readStatusLine(part.text); }))
        return std::nullopt;
    auto start = std::ranges::find_if(parts, [](const HeaderPart& part) { return part.kind == Kind::Status; });
    if (start == parts.end())
        start = std::ranges::find_if(parts, [&](const HeaderPart& part) { return part.lines.holds(claimLine); });
    if (start == parts.end())
        return std::nullopt;
    Record record{.line = start->lines.first};
    Strings paragraphs;
    for (const HeaderPart& part : parts) {
        if (&part >= &*start && part.kind != Kind::Stamp && part.kind != Kind::Marker)
            paragraphs.push_back(part.label.empty() ? part.text : part.label + ": " + part.text);
    }
    record.text = boost::join(paragraphs, "\n");
    record.namesSdk = sdk.finds(record.text);
    readTargetAndDate(record, squeeze(start->text));
    return record;
}

} // namespace

bool readsAsCopyright(std::string_view text) {
    static const Regex words(R"((?i)copyright|©|SPDX-|licensed under|版权)");
    return words.finds(text);
}

std::vector<HeaderPart> Header::notes() const {
    std::vector<HeaderPart> found = parts;
    std::erase_if(found, [](const HeaderPart& part) { return part.kind != Kind::Note; });
    return found;
}

const HeaderPart* Header::restampNote() const {
    const auto found = std::ranges::find_if(parts, &HeaderPart::isRestampNote);
    return found != parts.end() ? &*found : nullptr;
}

std::vector<const HeaderPart*> Header::statements() const {
    const bool docstringCounts = std::ranges::any_of(parts, [&](const HeaderPart& part) {
        return part.inDocstring && (part.kind == Kind::Status || (record && part.lines.holds(record->line)));
    });
    std::vector<const HeaderPart*> found;
    for (const HeaderPart& part : parts) {
        const bool isBoilerplate = part.kind == Kind::Licence || part.kind == Kind::Marker || part.kind == Kind::Stamp;
        if (!isBoilerplate && (!part.inDocstring || docstringCounts))
            found.push_back(&part);
    }
    return found;
}

Header readHeader(std::string_view text, std::string_view path) {
    const auto runs = isCppPath(path) ? std::vector<ProseLines>{leadingCppComments(text)} : leadingPythonProse(text);
    Header header;
    int claimLine = 0;
    for (const ProseLines& run : runs) {
        const auto claim = claimLine == 0 ? std::ranges::find_if(run, isClaim) : run.end();
        claimLine = claim != run.end() ? claim->number : claimLine;
        const bool isFirst = &run == runs.data();
        if (isFirst || claim != run.end() ||
            std::ranges::any_of(run, [](const ProseLine& line) { return line.text.starts_with("STATUS:"); }))
            std::ranges::move(partsOf(run, isFirst), std::back_inserter(header.parts));
    }
    if (claimLine > 0)
        header.record = recordOf(header.parts, claimLine);
    return header;
}

} // namespace kshelf
