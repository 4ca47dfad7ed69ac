#include "core/run/session/trace.h"

#include "core/base/json.h"
#include "core/base/phrase.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>
#include <utility>

namespace kshelf::run {
namespace {

std::string jsonText(std::string_view text) {
    return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

} // namespace

// A long trace as one `Json` would take many times its own size, so it is written event by event.
std::string formatTrace(const ir::Function& function, const Report& report) {
    std::string text = fmt::format(
        R"({{"otherData": {{"kernel": {}, "unit": "steps", "note": {}}}, "traceEvents": [)", jsonText(function.name),
        jsonText(phrase("From a dry run. It shows order, in steps of a model, and says nothing of time.")));
    auto addEvent = [&, separator = "\n"](const std::string& event) mutable {
        text += std::exchange(separator, ",\n") + event;
    };
    std::set<std::size_t> cores;
    std::set<std::pair<std::size_t, ir::Pipe>> pipes;
    for (const TraceEvent& event : report.trace) {
        const std::string place = fmt::format(R"("pid": {}, "tid": {})", event.core, static_cast<int>(event.pipe));
        const auto addName = [&](const char* kind, std::string_view name) {
            addEvent(
                fmt::format(R"({{"name": "{}", "ph": "M", {}, "args": {{"name": {}}}}})", kind, place, jsonText(name)));
        };
        if (cores.insert(event.core).second)
            addName("process_name", report.cores.at(event.core));
        if (pipes.emplace(event.core, event.pipe).second)
            addName("thread_name", ir::pipeName(event.pipe));
        addEvent(
            fmt::format(R"({{"name": {}, "cat": "{}", "ph": "X", {}, "ts": {}, "dur": {}, "args": {{"line": {}}}}})",
                        jsonText((event.isWait ? "wait before " : "") + std::string(event.name)),
                        event.isWait ? "wait" : "operation", place, event.begin, event.end - event.begin,
                        function.lineOf(event.span)));
    }
    text += "\n]}\n";
    return text;
}

} // namespace kshelf::run
