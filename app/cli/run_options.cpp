#include "app/cli/run_options.h"

#include <fmt/core.h>

#include <charconv>
#include <limits>

namespace kshelf::cli {
namespace {

struct Assigning {
    Option option;
    run::Texts run::Request::*texts;
};

std::vector<Assigning> assigningOptions() {
    using run::Request;
    const auto option = [](const char* name, const char* value, const char* help) {
        return Option{.name = name, .value = value, .help = help, .repeats = true};
    };
    return {
        {option("--shape", "PARAM=MxN", "A tensor's shape, where it does not follow from the others"),
         &Request::shapes},
        {option("--arg", "PARAM=VALUE", "A scalar, a tiling field (tiling.rows=8), a tiling key field or a datatype"),
         &Request::values},
        {option("--dtype", "PARAM=DTYPE", "What a pointer points to, where its annotation does not say"),
         &Request::dtypes},
        {option("--input", "PARAM=F.npy", "A tensor's values and shape (default: random values)"), &Request::inputs},
        {option("--output", "PARAM=F.npy", "Save a tensor, an input too, as the run leaves it"), &Request::outputs},
        {option("--expect", "PARAM=F.npy", "Compare an output with these values"), &Request::expected}};
}

Result<void> readAssignments(const Arguments& arguments, const Option& option, run::Texts& texts) {
    for (const std::string& text : arguments.all(option.name)) {
        const std::size_t equals = text.find('=');
        if (equals == 0 || equals == std::string::npos || equals + 1 == text.size())
            return badInput(fmt::format("{} takes {}, not `{}`", option.name, option.value, text));
        if (!texts.emplace(text.substr(0, equals), text.substr(equals + 1)).second)
            return badInput(fmt::format("{} is given twice for `{}`", option.name, text.substr(0, equals)));
    }
    return {};
}

template <typename Number, typename Into>
Result<void> readNumber(const Arguments& arguments, const std::string& name, Number least, Into& into) {
    const auto text = arguments.one(name);
    if (!text)
        return {};
    Number number{};
    const char* const end = text->data() + text->size();
    const auto read = std::from_chars(text->data(), end, number);
    if (read.ec != std::errc() || read.ptr != end || !(number >= least && number <= std::numeric_limits<Number>::max()))
        return badInput(fmt::format("{} takes {} from {} up, not `{}`", name,
                                    std::is_integral_v<Number> ? "a whole number" : "a number", least, *text));
    into = number;
    return {};
}

} // namespace

std::vector<Option> runOptions() {
    std::vector<Option> options;
    for (const Assigning& each : assigningOptions())
        options.push_back(each.option);
    options.insert(
        options.end(),
        {{.name = "--rtol", .value = "X", .help = "The relative tolerance of --expect (default: by dtype)"},
         {.name = "--atol", .value = "X", .help = "Its absolute tolerance"},
         {.name = "--cores", .value = "N", .help = "The launch's block count (default: the file's own, else 1)"},
         {.name = "--seed", .value = "N", .help = "Of the random values (default: 0)"},
         {.name = "--max-steps",
          .value = "N",
          .help = "When to take a loop for endless (default: by the tensors' size)"},
         {.name = "--trace", .value = "F.json", .help = "Write each pipe's operations and waits as a Chrome trace"},
         {.name = "--force", .help = "Let --output and --trace replace a file"}});
    return options;
}

Result<run::Request> givenRequest(const Arguments& arguments) {
    run::Request request{.trace = arguments.one("--trace").value_or(""), .replacesFiles = arguments.has("--force")};
    for (const Assigning& each : assigningOptions()) {
        if (const auto read = readAssignments(arguments, each.option, request.*each.texts); !read)
            return Failure(read.error());
    }
    return readNumber(arguments, "--cores", 1LL, request.cores)
        .and_then([&] { return readNumber(arguments, "--seed", std::uint64_t{0}, request.seed); })
        .and_then([&] { return readNumber(arguments, "--max-steps", 1LL, request.mostSteps); })
        .and_then([&] { return readNumber(arguments, "--rtol", 0.0, request.relativeTolerance); })
        .and_then([&] { return readNumber(arguments, "--atol", 0.0, request.absoluteTolerance); })
        .map([&] { return request; });
}

} // namespace kshelf::cli
