#include "core/base/text.h"
#include "core/checks/kernel/kernel_subject.h"

namespace kshelf::checks {
namespace {

using namespace ir;

bool isTakenInCpp(std::string_view name) {
    return isOneOf(name,
                   {"half",      "float",     "double",   "int",      "short",      "long",      "signed",  "unsigned",
                    "bool",      "char",      "void",     "auto",     "bfloat16_t", "int8_t",    "int16_t", "int32_t",
                    "int64_t",   "uint8_t",   "uint16_t", "uint32_t", "uint64_t",   "case",      "catch",   "const",
                    "constexpr", "default",   "delete",   "do",       "enum",       "explicit",  "export",  "extern",
                    "false",     "friend",    "goto",     "inline",   "mutable",    "namespace", "new",     "operator",
                    "private",   "protected", "public",   "register", "sizeof",     "static",    "struct",  "switch",
                    "template",  "this",      "throw",    "true",     "typedef",    "typename",  "union",   "using",
                    "virtual",   "volatile",  "xor"});
}

void checkCppName(const KernelSubject& subject, Outcome& outcome) {
    for (const Parameter& parameter : subject.function.parameters) {
        ++outcome.examined;
        if (isTakenInCpp(parameter.name))
            subject.report(outcome, parameter.span,
                           phrase("The parameter `{}` of `{}` has a name that C++ uses itself.", parameter.name,
                                  subject.function.name));
    }
}

} // namespace

KernelCheck cppName() {
    return {
        {.name = "cpp-name",
         .severity = Severity::Error,
         .summary = phrase("A kernel's parameter has the name of a C++ type or keyword."),
         .reason = phrase(
             "Parameter names go into the generated C++ as they are. One called `half` breaks every cast to that type, with errors that point elsewhere."),
         .remedy = phrase("Rename the parameter.")},
        checkCppName};
}

} // namespace kshelf::checks
