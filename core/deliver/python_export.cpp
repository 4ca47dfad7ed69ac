#include "core/deliver/python_export.h"

#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/python/syntax/module.h"
#include "core/python/words.h"

namespace kshelf {
namespace {

/// Null if there is no such file.
SourcePtr moduleAt(const Sample& sample, const std::string& path) {
    if (sample.snapshot)
        return sample.snapshot->has(path) ? sample.snapshot->file(path) : nullptr;
    return isFile(path) ? std::make_shared<const SourceFile>(path, readText(path, path)) : nullptr;
}

} // namespace

Result<Extraction> extractPythonKernel(const Sample& sample, const Kernel& kernel, const std::string& name) {
    if (!python::isIdentifier(name))
        return refusal(python::isKeyword(name)
                           ? phrase("\"{}\" is a Python keyword, so it cannot name a kernel", name)
                           : phrase("\"{}\" is not a Python identifier, so it cannot name a kernel", name));
    std::map<std::string, SourcePtr> files{{sample.path(), sample.source}};
    const auto closure = closureOf(*sample.source->code(), sample.path(), kernel, name, [&](const std::string& path) {
        const SourcePtr& file = files[path] = moduleAt(sample, path);
        return file ? &file->code() : nullptr;
    });
    if (!closure)
        return Failure(closure.error());
    std::vector<SourcePtr> sources;
    for (const Closure::Module& module : closure->modules)
        sources.push_back(files.at(module.path));
    Extraction extraction{.excerpt = excerptOf(sources, *closure),
                          .cautions = closure->cautions,
                          .copiedFrom = {sources.begin() + 1, sources.end()},
                          .factory = closure->factory};
    extraction.leftOut = leftOutOf(*sample.source, kernel, *closure, extraction.excerpt);
    const auto parsed = python::parseModule(extraction.excerpt.licence + extraction.excerpt.code, {});
    if (!parsed || !(*parsed)->syntaxErrors.empty())
        return refusal(phrase("`{}` cannot be taken out as valid Python: {}", kernel.name,
                              parsed ? (*parsed)->syntaxErrors.front().cause : parsed.error().cause),
                       sample.path(), kernel.line);
    return extraction;
}

} // namespace kshelf
