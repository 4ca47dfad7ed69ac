#include "core/kernel/unparsed_file.h"

#include "core/ascendc/lexer.h"
#include "core/base/paths.h"
#include "core/kernel/languages.h"
#include "core/python/semantic/model.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf {

bool showsKernelCode(std::string_view text, const std::string& path) {
    if (isCppPath(path))
        return extensionOf(path) == "asc" || std::ranges::any_of(ascendc::tokenize(text), [](const auto& token) {
                   return isOneOf(token.text, {"__aicore__", "__gm__", "GM_ADDR"});
               });
    const auto module = python::parseModule(std::string(text), path);
    if (!module)
        return true;
    const python::SemanticModel model(*module);
    const auto isDialect = [](std::string_view name) {
        return isOneOf(name.substr(0, name.find('.')), {"pypto_pro", "triton", "asc"});
    };
    return std::ranges::any_of(model.starImports(), isDialect) ||
           std::ranges::any_of(model.moduleScope().symbols, [&](const python::Symbol* symbol) {
               return boost::contains(symbol->name, "_wrapper") || std::ranges::any_of(symbol->meanings, isDialect);
           });
}

} // namespace kshelf
