#include "core/python/syntax/module.h"

#include "core/base/input_limits.h"
#include "core/base/phrase.h"
#include "core/python/syntax/recovery.h"
#include "core/python/syntax/statement_builder.h"

namespace kshelf::python {

Result<std::shared_ptr<const Module>> parseModule(std::string text, const std::string& path) {
    if (text.size() > limits::pythonMebibytes << 20U)
        return badInput(phrase("is larger than the limit of {} MiB", limits::pythonMebibytes), path);
    auto module = std::make_shared<Module>(std::move(text));
    Layout layout = layoutOf(module->text);
    blankFaultyStatements(layout);
    ConcreteParser parser;
    const ConcreteNode* root = &parser.parse(layout.flat);
    if (root->hasError || !followsLines(*root, layout)) {
        findGrammarFaults(layout, parser);
        blankFaultyStatements(layout);
        root = &parser.parse(layout.flat);
    }
    buildStatements(*module, *root, layout, parser, path);
    return module;
}

} // namespace kshelf::python
