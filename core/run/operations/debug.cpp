// What a kernel prints.
#include "core/base/phrase.h"
#include "core/base/regex.h"
#include "core/run/operations/operations.h"

#include <fmt/printf.h>

namespace kshelf::run {
namespace {

std::string formatted(Step& step) {
    static const Regex piece("(?s)(%[-+ #0]*\\d{0,3}(?:\\.\\d{1,3})?[diuxfp])|.[^%]*");
    const auto* format = std::get_if<Word>(step.find("format_str"));
    const std::vector<const Operand*> values = step.all("args");
    step.ignore("loc");
    std::string text;
    auto next = values.begin();
    for (const Strings& match : piece.all(format != nullptr ? format->text : "")) {
        if (match.size() < 2 || match[1].empty() || next == values.end()) {
            text += match[0];
        } else if (const auto* scalar = std::get_if<Scalar>(*next++); scalar == nullptr || match[1].ends_with('p')) {
            text += "(pointer)";
        } else if (match[1].ends_with('f')) {
            text += fmt::sprintf(match[1], scalar->asReal());
        } else {
            text += fmt::sprintf(match[1], scalar->as(Dtype::Int64).integer);
        }
    }
    return text;
}

/// It only logs, as on the device.
void checkAssertion(Step& step) {
    const std::string message = formatted(step);
    if (step.scalar("condition").asReal() == 0)
        step.print(fmt::format("Assertion failed: {}\n{}{}",
                               step.function().textOf(step.operation().find("condition")->span), message,
                               message.empty() || message.ends_with('\n') ? "" : "\n"));
}

void dump(Step& step) {
    for (const char* parameter : {"data", "offsets", "shapes", "workspace", "loc", "flag"})
        step.ignore(parameter);
    step.print(phrase("A dry run does not show what `{}` would print.", step.function().textOf(step.operation().span)) +
               '\n');
}

} // namespace

void addDebugOperations(Operations& operations) {
    operations["printf"] = [](Step& step) { step.print(formatted(step)); };
    operations["pto_assert"] = checkAssertion;
    operations["dump_data"] = dump;
    operations["trap"] = [](Step& step) {
        step.halt(Fault::NotModelled, phrase("The kernel reaches `trap`, which stops it with a device error."));
    };
}

} // namespace kshelf::run
