#include "core/review/stamping.h"

#include "core/base/atomic_write.h"
#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/evidence/evidence.h"
#include "core/kb/claims.h"
#include "core/kb/locate.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <set>

namespace kshelf {
namespace {

/// A file as it is on disk. In each encoding that we read, line ends and ASCII can be found without decoding.
class RawText final {
public:
    RawText(std::string_view bytes, const Encoding& encoding)
        : m_bytes(bytes), m_width(encoding.name.starts_with("UTF-16") ? 2 : 1),
          m_highFirst(encoding.name == "UTF-16BE") {
        std::size_t start = 0;
        for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF", "\x84\x31\x95\x33"})
            start = bytes.starts_with(mark) ? mark.size() : start;
        const Strings lineEnds{encoded("\r\n"), encoded("\n"), encoded("\r")};
        for (std::size_t at = start; at < bytes.size();) {
            const auto end = std::ranges::find_if(
                lineEnds, [&](const std::string& each) { return bytes.substr(at).starts_with(each); });
            if (end == lineEnds.end()) {
                at += m_width;
                continue;
            }
            m_lineEnd = m_lines.empty() ? *end : m_lineEnd;
            m_lines.push_back({start, at});
            start = at += end->size();
        }
        m_lines.push_back({start, bytes.size()});
        m_lineEnd = m_lineEnd.empty() ? lineEnds[1] : m_lineEnd;
    }

    /// Lines count from 0.
    std::string replacing(std::size_t line, std::string_view ascii) const {
        return std::string(m_bytes).replace(m_lines[line].begin, m_lines[line].end - m_lines[line].begin,
                                            encoded(ascii));
    }

    std::string inserting(std::size_t line, std::string_view ascii) const {
        if (line >= m_lines.size())
            return std::string(m_bytes) + m_lineEnd + encoded(ascii);
        return std::string(m_bytes).insert(m_lines[line].begin, encoded(ascii) + m_lineEnd);
    }

private:
    std::string encoded(std::string_view ascii) const {
        std::string bytes;
        for (const char character : ascii)
            bytes += m_width == 1  ? std::string(1, character)
                     : m_highFirst ? std::string{'\0', character}
                                   : std::string{character, '\0'};
        return bytes;
    }

    std::string_view m_bytes;
    std::size_t m_width;
    bool m_highFirst;
    std::string m_lineEnd;
    std::vector<Span> m_lines;
};

bool isComment(std::string_view line) {
    return trimStart(line).starts_with('#');
}

/// After the STATUS line and its continuations, else after the leading comments.
std::size_t placeForStamp(const std::vector<std::string_view>& lines) {
    static const Regex continuation(R"(^#\s{2,}\S)");
    std::size_t line = 0;
    while (line < lines.size() && line < claimLines &&
           !(isComment(lines[line]) && boost::contains(lines[line], "STATUS:")))
        ++line;
    const bool hasStatus = line < lines.size() && line < claimLines;
    line = hasStatus ? line + 1 : 0;
    while (line < lines.size() && (hasStatus ? continuation.finds(lines[line]) : isComment(lines[line])))
        ++line;
    return line;
}

/// After the STATUS line and its continuations, else first. A `//` line does no harm inside a block comment.
std::size_t placeForCppStamp(const Header& header) {
    const auto status = std::ranges::find(header.parts, HeaderPart::Kind::Status, &HeaderPart::kind);
    return status != header.parts.end() ? status->lines.last : 0;
}

std::string stamped(const std::string& bytes, const SourceFile& file) {
    static const Regex label(R"(^#\s*VALIDATED-CODE-SHA256:)");
    static const Regex cppLabel(R"(^([ \t#*/]+VALIDATED-CODE-SHA256:).*?( ?\*/)?\s*$)");
    const bool isCpp = isCppPath(file.path());
    const Stamp& stamp = file.stamp();
    const RawText raw(bytes, file.encoding());
    const auto lines = splitLines(file.text());
    // Without a stamp that counts, a line that was meant as one is replaced.
    const auto old = std::ranges::find_if(lines, [&](std::string_view line) {
        return (isCpp ? cppLabel : label).finds(line) && boost::contains(line, stamp.recorded);
    });
    if (old == lines.end())
        return raw.inserting(isCpp ? placeForCppStamp(file.header()) : placeForStamp(lines),
                             stampLine(stamp.actual, file.path()));
    // The old line may open or close a block comment.
    return raw.replacing(old - lines.begin(), isCpp ? cppLabel.replaced(*old, "\\1 " + stamp.actual + "\\2")
                                                    : stampLine(stamp.actual, file.path()));
}

} // namespace

Result<StampPlan> planStamp(const Snapshot& snapshot, const std::string& path) {
    if (snapshot.folder() == demoFolder)
        return refusal(phrase("belongs to the built-in demo, which cannot be changed"), path);
    const SourcePtr file = snapshot.file(path);
    if (const Error* problem = file->problem())
        return Failure(*problem);
    if (!contains(claimedFiles(snapshot), path))
        return refusal(phrase("no validated row cites or imports this file, so a stamp would vouch for nothing"), path);
    if (!isSourcePath(path) && !isCppPath(path))
        return refusal(phrase("is neither Python nor Ascend C, so it cannot hold a stamp"), path);
    StampPlan plan{path, joinPath(snapshot.folder(), path), file->stamp().recorded, file->stamp().actual};
    auto bytes = readBytes(plan.diskPath, path);
    if (!bytes)
        return Failure(bytes.error());
    if (const auto now = decode(*bytes, path); !now || now->text != file->text() || now->encoding != file->encoding())
        return refusal(phrase("has changed since it was read, so it is not stamped"), path);
    plan.before = std::move(*bytes);
    plan.after = plan.recorded == plan.actual ? plan.before : stamped(plan.before, *file);
    if (const Stamp made = SourceFile(path, decode(plan.after, path)).stamp(); made.recorded != made.actual)
        return refusal(phrase("has a stamp that is not one line of its own; remove it first"), path);
    return plan;
}

Result<void> applyStamps(const std::vector<StampPlan>& plans) {
    std::vector<FileChange> changes;
    std::set<std::string> seen; // two rows can reach one file through a link
    for (const StampPlan& plan : plans) {
        if (!plan.changesNothing() && seen.insert(realPath(plan.diskPath)).second)
            changes.push_back({plan.diskPath, plan.after, plan.before});
    }
    return writeFiles(changes);
}

std::string stampStatement() {
    return phrase("I have just run this exact code on its target, and the record in its header holds for it.");
}

} // namespace kshelf
