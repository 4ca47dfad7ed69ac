#include "core/deliver/origin_line.h"

#include "core/base/regex.h"

#include <QByteArray>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include <map>

namespace kshelf {

std::string originHash(std::string_view sha256) {
    return std::string(sha256.substr(0, 16));
}

std::string commentSafe(std::string_view text) {
    std::string safe;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        const char32_t character = nextCharacter(text, offset);
        const std::string_view bytes = text.substr(start, offset - start);
        const bool plain = character < 0x80
                               ? std::isalnum(static_cast<int>(character)) != 0 || boost::contains("_./-+", bytes)
                               : !trim(bytes).empty() && printable(bytes) == bytes;
        for (const char byte : bytes)
            safe += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
    return safe;
}

std::string formatOrigin(const Origin& origin) {
    const Adaptation& adaptation = origin.adaptation;
    std::string line =
        fmt::format("# kshelf-origin: v{} shelf={} source={} kernel={} line={} name={} source-hash={} code-hash={}",
                    adaptation.isEmpty() ? 1 : 2, origin.shelf, commentSafe(origin.source), origin.kernel, origin.line,
                    origin.name, origin.sourceHash, origin.codeHash);
    if (!origin.fromShelf.empty())
        line += fmt::format(" from={}:{}", commentSafe(origin.fromShelf), commentSafe(origin.fromPath));
    for (const auto& [name, value] : adaptation.values)
        line += fmt::format(" set={}:{}", commentSafe(name), commentSafe(value));
    for (const auto& [from, to] : adaptation.dtypes)
        line += fmt::format(" retype={}:{}", from, to);
    return line + (adaptation.casts ? " cast=yes" : "") + (adaptation.repacks ? " repack=yes" : "");
}

std::optional<Origin> readOrigin(std::string_view exportedText) {
    static const Regex line(R"((?m)^(?:#|//)\s*kshelf-origin:\s*v[12]\s(.*)$)");
    static const Regex field(R"(([\w-]+)=(\S*))");
    const auto match = line.first(exportedText);
    if (!match)
        return std::nullopt;
    std::map<std::string, std::string> fields;
    Adaptation adaptation;
    for (const Strings& found : field.all((*match)[1])) {
        const std::string& value = fields[found[1]] =
            QByteArray::fromPercentEncoding(QByteArray::fromStdString(found[2])).toStdString();
        if (const std::size_t colon = value.find(':');
            colon != std::string::npos && isOneOf(found[1], {"set", "retype"}))
            (found[1] == "set" ? adaptation.values : adaptation.dtypes)[value.substr(0, colon)] =
                value.substr(colon + 1);
    }
    adaptation.casts = fields["cast"] == "yes";
    adaptation.repacks = fields["repack"] == "yes";
    const std::string& from = fields["from"];
    const std::size_t colon = from.find(':');
    return Origin{.shelf = fields["shelf"],
                  .source = fields["source"],
                  .kernel = fields["kernel"],
                  .line = std::atoi(fields["line"].substr(0, 9).c_str()),
                  .name = fields["name"],
                  .sourceHash = fields["source-hash"],
                  .codeHash = fields["code-hash"],
                  .adaptation = std::move(adaptation),
                  .fromShelf = colon != std::string::npos ? from.substr(0, colon) : std::string(),
                  .fromPath = colon != std::string::npos ? from.substr(colon + 1) : std::string()};
}

std::string_view exportedPart(std::string_view text) {
    const auto label = text.find(exportEndLabel);
    if (label == std::string_view::npos)
        return text;
    const std::string_view before = trimEnd(text.substr(0, text.rfind('\n', label)));
    return text.substr(0, before.size() + 1);
}

std::string_view codeAfterOrigin(std::string_view exportedText) {
    const auto lineEnd = exportedText.find('\n', exportedText.find(originLabel));
    return exportedText.substr(std::min(exportedText.find_first_not_of('\n', lineEnd), exportedText.size()));
}

} // namespace kshelf
