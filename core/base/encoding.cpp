#include "core/base/encoding.h"

#include "core/base/phrase.h"
#include "core/base/text.h"

#include <QStringDecoder>

#include <optional>

namespace kshelf {
namespace {

std::string withLineFeeds(std::string text) {
    if (!contains(text, "\r"))
        return text;
    std::size_t kept = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool carriageReturn = text[at] == '\r';
        if (carriageReturn && at + 1 < text.size() && text[at + 1] == '\n')
            continue;
        text[kept++] = carriageReturn ? '\n' : text[at];
    }
    text.resize(kept);
    return text;
}

std::optional<std::string> convert(std::string_view bytes, const char* encoding) {
    QStringDecoder decoder(encoding, QStringDecoder::Flag::Stateless);
    if (!decoder.isValid())
        return std::nullopt;
    QString text = decoder.decode(QByteArrayView(bytes));
    if (decoder.hasError() || text.contains(QChar(0)))
        return std::nullopt;
    if (text.startsWith(QChar::ByteOrderMark))
        text.remove(0, 1);
    return text.toStdString();
}

/// Without a mark, UTF-16 shows by the zero byte beside an ASCII first character.
const char* utf16Variant(std::string_view bytes) {
    if (bytes.size() < 2 || bytes.size() % 2 != 0)
        return nullptr;
    if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0))
        return "UTF-16LE";
    if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0))
        return "UTF-16BE";
    return nullptr;
}

} // namespace

Result<DecodedText> decode(std::string_view bytes, const std::string& path) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    if (const char* variant = utf16Variant(bytes)) {
        if (auto text = convert(bytes, variant))
            return DecodedText{withLineFeeds(std::move(*text)), Encoding::Utf16};
    } else if (QByteArrayView(bytes).isValidUtf8()) {
        const bool marked = bytes.starts_with(mark);
        return DecodedText{withLineFeeds(std::string(bytes.substr(marked ? mark.size() : 0))),
                           marked ? Encoding::Utf8WithMark : Encoding::Utf8};
    } else if (auto text = convert(bytes, "GB18030")) {
        return DecodedText{withLineFeeds(std::move(*text)), Encoding::Gb18030};
    }
    return badInput(undecodableCause(), path);
}

std::string encodingName(Encoding encoding) {
    switch (encoding) {
    case Encoding::Utf8WithMark:
        return phrase("UTF-8 with a byte-order mark");
    case Encoding::Utf16:
        return "UTF-16";
    case Encoding::Gb18030:
        return "GB18030";
    case Encoding::Utf8:
        break;
    }
    return "UTF-8";
}

std::string undecodableCause() {
    return phrase("is not text in UTF-8, UTF-16 or GB18030; save it as UTF-8");
}

} // namespace kshelf
