#include "app/lsp/protocol.h"

#include "core/base/files.h"
#include "core/base/version.h"

#include <QUrl>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include <array>
#include <limits>

namespace kshelf::lsp {
namespace {

constexpr std::array encodingNames{"utf-8", "utf-16", "utf-32"}; // in the order of editor::Unit

int countFrom(const Json& object, const char* key) {
    const long long count = integerOf(memberOf(object, key)).value_or(-1);
    if (count < 0)
        throw ProtocolError(ErrorCode::InvalidParams, std::string(key) + " must be a whole number from 0");
    return static_cast<int>(std::min<long long>(count, std::numeric_limits<int>::max()));
}

Json positionJson(Position position, const editor::Buffer& buffer) {
    const editor::Point point = buffer.pointOf(position);
    return {{"line", point.line}, {"character", point.character}};
}

Json rangeJson(Range range, const editor::Buffer& buffer) {
    return {{"start", positionJson(range.begin, buffer)}, {"end", positionJson(range.end, buffer)}};
}

Json relatedJson(const RelatedPlace& place, const OpenDocument& open, const Client& client) {
    const Json location =
        place.path == open.path
            ? Json{{"uri", open.uri}, {"range", rangeJson(place.range, open.buffer)}}
            : locationJson(place.path, place.range,
                           editor::Buffer(readText(place.path, place.path).value_or(DecodedText()).text, client.unit));
    return {{"location", location}, {"message", printable(place.message)}};
}

} // namespace

std::string stringFrom(const Json& object, const char* key) {
    if (!memberOf(object, key).is_string())
        throw ProtocolError(ErrorCode::InvalidParams, std::string(key) + " must be a string");
    return stringOf(object, key);
}

editor::Point pointFrom(const Json& position) {
    return {countFrom(position, "line"), countFrom(position, "character")};
}

Range rangeFrom(const Json& range, const editor::Buffer& buffer) {
    return {buffer.positionOf(pointFrom(memberOf(range, "start"))),
            buffer.positionOf(pointFrom(memberOf(range, "end")))};
}

Client clientFrom(const Json& capabilities) {
    Client client{.showsMarkdown =
                      contains(stringsOf(memberOf(capabilities, "textDocument", "hover", "contentFormat")), "markdown"),
                  .takesVersionedEdits =
                      isTrue(memberOf(capabilities, "workspace", "workspaceEdit", "documentChanges"))};
    // The client lists them by preference. Every client can do UTF-16.
    const Strings offered = stringsOf(memberOf(capabilities, "general", "positionEncodings"));
    if (const auto first = std::ranges::find_first_of(offered, encodingNames); first != offered.end())
        client.unit = static_cast<editor::Unit>(std::ranges::find(encodingNames, *first) - encodingNames.begin());
    return client;
}

std::string pathFrom(const std::string& uri, const std::string& language) {
    const QUrl url(QString::fromStdString(uri));
    // An editor may give a buffer that has no name an empty path.
    if (const std::string path = url.toLocalFile().toStdString(); path.size() > 1)
        return path;
    return language == "python" ? "untitled.py" : "untitled";
}

Json initializeResult(const Client& client) {
    Json capabilities = Json::parse(R"json({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": [".", "("]},
        "inlayHintProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.rewrite"]},
        "definitionProvider": true})json");
    capabilities["positionEncoding"] = encodingNames.at(static_cast<std::size_t>(client.unit));
    return {{"capabilities", capabilities}, {"serverInfo", {{"name", "kshelf"}, {"version", version()}}}};
}

Json locationJson(const std::string& path, Range range, const editor::Buffer& buffer) {
    return {{"uri", QUrl::fromLocalFile(QString::fromStdString(path)).toEncoded().toStdString()},
            {"range", rangeJson(range, buffer)}};
}

Json diagnosticJson(const Finding& finding, const OpenDocument& open, const Client& client) {
    constexpr std::array severities{1, 2, 3}; // error, warning, information
    Json diagnostic{{"range", rangeJson(open.buffer.rangeOf(finding), open.buffer)},
                    {"severity", severities.at(static_cast<std::size_t>(finding.severity))},
                    {"code", finding.rule},
                    {"source", "kshelf"},
                    {"message", printable(finding.message + (finding.remedy.empty() ? "" : '\n' + finding.remedy))}};
    for (const RelatedPlace& place : finding.related)
        diagnostic["relatedInformation"].push_back(relatedJson(place, open, client));
    return diagnostic;
}

Json hoverJson(const editor::Hover& hover, const OpenDocument& open, const Client& client) {
    return {{"contents", {{"kind", client.showsMarkdown ? "markdown" : "plaintext"}, {"value", hover.markdown}}},
            {"range", rangeJson(hover.range, open.buffer)}};
}

Json completionJson(const editor::Completion& completion) {
    constexpr std::array kinds{3, 9, 21, 10}; // function, module, constant, property
    Json item{{"label", completion.text}, {"kind", kinds.at(static_cast<std::size_t>(completion.kind))}};
    if (!completion.detail.empty())
        item["detail"] = completion.detail;
    if (!completion.description.empty())
        item["documentation"] = completion.description;
    return item;
}

Json hintJson(const editor::Hint& hint, const OpenDocument& open) {
    return {{"position", positionJson(hint.position, open.buffer)}, {"label", hint.label}, {"paddingLeft", true}};
}

Json actionJson(const editor::Action& action, const OpenDocument& open, const Client& client) {
    Json edits = Json::array();
    for (const TextEdit& edit : action.edits)
        edits.push_back({{"range", rangeJson(edit.range, open.buffer)},
                         {"newText", boost::replace_all_copy(edit.text, "\n", std::string(open.buffer.lineEnd()))}});
    Json result{{"title", action.title}, {"kind", action.mends ? "quickfix" : "refactor.rewrite"}};
    if (action.mends)
        result["diagnostics"].push_back(diagnosticJson(*action.mends, open, client));
    if (client.takesVersionedEdits)
        result["edit"]["documentChanges"].push_back(
            {{"textDocument", {{"uri", open.uri}, {"version", open.version}}}, {"edits", edits}});
    else
        result["edit"]["changes"][open.uri] = edits;
    return result;
}

} // namespace kshelf::lsp
