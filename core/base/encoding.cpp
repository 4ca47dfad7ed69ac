#include "core/base/encoding.h"

#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"

#include <QStringDecoder>

#include <unicode/ucsdet.h>

#include <optional>
#include <span>

namespace kshelf {
namespace {

constexpr std::string_view utf8Mark = "\uFEFF";

Failure notText(std::string cause, const std::string& path) {
    return Failure(Error{Error::Kind::NotText, std::move(cause), path});
}

DecodedText normalised(std::string text, std::string encoding) {
    const bool hasMark = text.starts_with(utf8Mark);
    text.erase(0, hasMark ? utf8Mark.size() : 0);
    if (text.find('\r') != std::string::npos)
        text = QByteArray::fromStdString(text).replace("\r\n", "\n").replace('\r', '\n').toStdString();
    return {std::move(text), {std::move(encoding), hasMark}};
}

std::optional<DecodedText> convert(std::string_view bytes, const std::string& encoding) {
    QStringDecoder decoder(encoding.c_str(), QStringDecoder::Flag::Stateless | QStringDecoder::Flag::ConvertInitialBom);
    if (!decoder.isValid())
        return std::nullopt;
    const QString text = decoder.decode(QByteArrayView(bytes));
    if (decoder.hasError() || text.contains(QChar(0)))
        return std::nullopt;
    return normalised(text.toStdString(), encoding);
}

/// What the `coding:` comment on line 1 or 2 names (PEP 263). Empty if there is none, or if it names the default.
std::string declaredEncoding(std::string_view bytes) {
    static const Regex declaration(R"(\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)"
                                   R"(([-A-Za-z0-9_.]+))");
    static const Regex utf8(R"((?i)^(?:utf[-_]?8|u8$|utf$))");
    constexpr std::size_t twoLines = 1024; // bytes
    const auto match = declaration.first(bytes.substr(0, twoLines));
    return match && !utf8.finds((*match)[1]) ? (*match)[1] : std::string();
}

/// ICU's choice among the encodings that the product reads undeclared. Any bytes are valid in a single-byte encoding,
/// so taking one of those would garble a damaged file in silence. Empty if none fits.
std::string detectedEncoding(std::string_view bytes) {
    constexpr int merelyPossible = 10; // ICU's confidence without evidence, which UTF-16 earns for any bytes
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int>(bytes.size()), &status);
    int count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, count)) {
        const std::string_view name = ucsdet_getName(match, &status);
        // Chinese can fit both byte orders equally, so the zero beside an ASCII first character decides.
        const bool isUtf16 = name.starts_with("UTF-16") && ucsdet_getConfidence(match, &status) > merelyPossible &&
                             bytes[name == "UTF-16BE" ? 1 : 0] != '\0';
        if (isUtf16 || name == "GB18030")
            return std::string(name);
    }
    return {};
}

} // namespace

Result<DecodedText> decode(std::string_view bytes, const std::string& path) {
    if (const std::string declared = extensionOf(path) == "py" ? declaredEncoding(bytes) : ""; !declared.empty()) {
        if (auto text = convert(bytes, declared))
            return std::move(*text);
        return notText(phrase("cannot be read as {}, which its `coding:` line names; save it as UTF-8", declared),
                       path);
    }
    // In UTF-16 that is all ASCII, only the zero beside the first character tells it from UTF-8.
    if (QByteArrayView(bytes).isValidUtf8() && bytes.substr(0, 2).find('\0') == std::string_view::npos)
        return normalised(std::string(bytes), "UTF-8");
    if (const std::string detected = detectedEncoding(bytes); !detected.empty()) {
        if (auto text = convert(bytes, detected))
            return std::move(*text);
    }
    return notText(phrase("is not text in UTF-8, UTF-16 or GB18030; save it as UTF-8"), path);
}

std::string encodingName(const Encoding& encoding) {
    return encoding == Encoding{.hasMark = true} ? phrase("UTF-8 with a byte-order mark") : encoding.name;
}

} // namespace kshelf
