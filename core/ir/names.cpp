#include "core/ir/names.h"

#include "core/kernel/dtype.h"

#include <QString>

namespace kshelf::ir {
namespace {

constexpr std::string_view dslModule = "pypto_pro.language.";

} // namespace

std::string dslWord(std::string_view qualifiedName) {
    if (!qualifiedName.starts_with("pypto_pro.") && !qualifiedName.starts_with("pypto.pypto_impl."))
        return {};
    // The compiler's own modules export these two enumerations as well.
    if (const auto at = qualifiedName.find(".DataType."); at != std::string_view::npos)
        return "DT_" + std::string(qualifiedName.substr(qualifiedName.rfind('.') + 1));
    if (const auto at = qualifiedName.find(".MemorySpace."); at != std::string_view::npos)
        return std::string(qualifiedName.substr(at + 1));
    if (!qualifiedName.starts_with(dslModule))
        return {};
    std::string word(qualifiedName.substr(dslModule.size()));
    if (word.starts_with("Vf."))
        word[0] = 'v';
    return word;
}

std::string dslName(std::string_view word) {
    return std::string(dslModule).append(word);
}

std::string dtypeOf(Value value) {
    if (!value->is(Kind::Name))
        return {};
    const std::string word = value->isOfDsl() ? std::string(value->text) : dslWord(value->text);
    if (word.starts_with("DT_"))
        return knownDtype(word);
    return value->text.starts_with("torch.") ? knownDtype(value->text) : std::string();
}

std::string dtypeConstant(std::string_view dtype) {
    return dslName("DT_" + QString::fromUtf8(dtype).toUpper().toStdString());
}

} // namespace kshelf::ir
