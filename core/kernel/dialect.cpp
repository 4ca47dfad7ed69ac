#include "core/kernel/dialect.h"

#include "core/python/semantic/model.h"

#include <algorithm>

namespace kshelf {

using namespace python;

namespace {

constexpr int longestAliasChain = 8; // aliases can form a cycle

std::string withoutReexport(const std::string& meaning) {
    if (isSdkPackage(meaning))
        return meaning;
    return meaning.ends_with(".triton") ? "triton" : meaning.ends_with(".tl") ? tritonDialect().module : meaning;
}

/// An empty one stands for the bindings that give the name no meaning.
Strings meaningsOf(const SemanticModel& model, const Expr& expression, int depth = 0) {
    const Name* head = headOf(expression);
    if (head == nullptr)
        return {};
    const Expr& aliased = model.valueOf(*head);
    const bool follows = aliased.is<Attribute>() && depth < longestAliasChain;
    Strings meanings;
    for (const std::string& meaning : follows ? meaningsOf(model, aliased, depth + 1) : model.symbolOf(*head).meanings)
        appendOnce(meanings,
                   meaning.empty() ? meaning : (follows ? meaning : withoutReexport(meaning)) + tailOf(expression));
    return meanings;
}

} // namespace

const Dialect& pyptoDialect() {
    static const Dialect dialect{
        .name = "pypto",
        .module = "pypto_pro.language",
        .jit = {"pypto_pro.language.jit", "pypto_pro.runtime.jit", "pypto_pro.runtime.jit.jit"},
        .helperDecorators = {"vector_function", "simt.function", "pipeline.stage", "inline"},
        .ambientNames = {"vf"},
    };
    return dialect;
}

const Dialect& pyascDialect() {
    static const Dialect dialect{
        .name = "pyasc", .module = "asc", .jit = {"asc.jit", "asc.runtime.jit.jit", "asc.runtime.jit"}};
    return dialect;
}

const Dialect& tritonDialect() {
    static const Dialect dialect{.name = "triton",
                                 .module = "triton.language",
                                 .jit = {"triton.jit", "triton.runtime.jit", "triton.runtime.jit.jit"}};
    return dialect;
}

std::array<const Dialect*, 3> pythonDialects() {
    return {&pyptoDialect(), &pyascDialect(), &tritonDialect()};
}

std::string_view packageOf(std::string_view qualifiedName) {
    return qualifiedName.substr(0, qualifiedName.find('.'));
}

bool isWithin(std::string_view qualifiedName, std::string_view prefix) {
    return qualifiedName.starts_with(prefix) &&
           (qualifiedName.size() == prefix.size() || qualifiedName[prefix.size()] == '.');
}

bool isSdkPackage(std::string_view qualifiedName) {
    return isOneOf(packageOf(qualifiedName), {"pypto_pro", "pypto", "asc", "triton"});
}

std::string sdkName(const SemanticModel& model, const Expr& expression) {
    const Strings meanings = meaningsOf(model, expression);
    const auto own = std::ranges::find_if(meanings, isSdkPackage);
    return own != meanings.end() ? *own : meanings.size() == 1 ? meanings.front() : std::string();
}

std::string operationName(const SemanticModel& model, const Expr& expression, const Dialect& dialect) {
    if (const Name* head = headOf(expression);
        head != nullptr && head != &expression && contains(dialect.ambientNames, head->id))
        return std::string(head->id) + tailOf(expression);
    const std::string meaning = sdkName(model, expression);
    if (!isWithin(meaning, dialect.module) || meaning == dialect.module)
        return {};
    const std::string name = meaning.substr(dialect.module.size() + 1);
    return name.starts_with("Vf.") ? "vf" + name.substr(2) : name;
}

const Expr& withoutOptions(const SemanticModel& model, const Expr& decorator) {
    const Expr& value = model.valueOf(decorator);
    return value.is<Call>() ? *value.as<Call>()->function : value;
}

const Dialect* jitDialectOf(const SemanticModel& model, const Expr& decorator) {
    for (const std::string& meaning : meaningsOf(model, withoutOptions(model, decorator))) {
        for (const Dialect* dialect : pythonDialects()) {
            if (contains(dialect->jit, meaning))
                return dialect;
        }
    }
    return nullptr;
}

} // namespace kshelf
