#include "core/deliver/workspace/wrapper_rewrite.h"

#include "core/base/diff.h"
#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/base/sha256.h"
#include "core/deliver/scaffold/regenerate.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

namespace kshelf {

std::string WrapperRewrite::id() const {
    return sha256(sha256(write.existing.value_or("")) + write.text).substr(0, 12);
}

Result<WrapperRewrite> planWrapperRewrite(const std::string& path) {
    const auto bytes = readBytes(path, path);
    if (!bytes)
        return Failure(bytes.error());
    const SourceFile file(path, decode(*bytes, path));
    const auto fresh = regenerateWrapper(file);
    if (!fresh)
        return Failure(fresh.error());
    const auto asStored = [&](std::string text) {
        if (boost::contains(*bytes, "\r\n"))
            boost::replace_all(text, "\n", "\r\n");
        return (file.encoding().hasMark ? "\xEF\xBB\xBF" : "") + text;
    };
    if (asStored(std::string(file.text())) != *bytes)
        return refusal(phrase("must be UTF-8 with one kind of line end, or more than its wrapper would change"), path);
    return WrapperRewrite{fresh->name,
                          {.path = path,
                           .text = asStored(fresh->text),
                           .existing = *bytes,
                           .diff = unifiedDiff(file.text(), fresh->text, path, phrase("to be written"))}};
}

} // namespace kshelf
