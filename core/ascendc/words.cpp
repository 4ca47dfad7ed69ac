#include "core/ascendc/words.h"

#include "core/base/regex.h"
#include "core/base/text.h"

#include <set>

namespace kshelf::ascendc {

bool isKeyword(std::string_view word) {
    static const auto list = split(
        "alignas alignof and asm auto bool break case catch char class const const_cast consteval constexpr continue "
        "decltype default delete do double dynamic_cast else enum explicit extern false float for friend goto if "
        "inline int long mutable namespace new noexcept not nullptr operator or private protected public register "
        "reinterpret_cast return short signed sizeof static static_assert static_cast struct switch template this "
        "thread_local throw true try typedef typeid typename union unsigned using virtual void volatile while xor",
        ' ');
    static const std::set<std::string_view> keywords(list.begin(), list.end());
    return keywords.contains(word);
}

bool isAttribute(std::string_view word) {
    return (word.size() > 4 && word.starts_with("__") && word.ends_with("__") && !isUpperCase(word)) ||
           isOneOf(word, {"alignas", "decltype", "noexcept", "__declspec", "LAUNCH_BOUND"});
}

bool marksDeviceCode(std::string_view word) {
    return isOneOf(word, {"aicore", "__aicore__", "__global__", "__device__", "__aicpu__", "__simd_vf__", "__simt_vf__",
                          "__simd_callee__", "__simt_callee__", "__host_aicore__"});
}

bool isUpperCase(std::string_view word) {
    return word.size() > 1 && word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string_view::npos;
}

bool isIdentifier(std::string_view word) {
    static const Regex form(R"(\A[A-Za-z_][A-Za-z0-9_]*\z)");
    return form.finds(word) && !isKeyword(word) && !isAttribute(word);
}

} // namespace kshelf::ascendc
