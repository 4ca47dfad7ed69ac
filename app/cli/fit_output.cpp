#include "app/cli/fit_output.h"

#include <nlohmann/json.hpp>

#include <array>

namespace kshelf::cli {

Option shapeOption() {
    return {"--shape", "MxN", "Say whether each kernel fits this shape of its first input, best first"};
}

Styled fitWord(const ShapeFit& fit) {
    constexpr std::array colours{Colour::Green, Colour::Yellow, Colour::Red, Colour::Dim};
    return {fitName(fit.fit), colours.at(static_cast<std::size_t>(fit.fit))};
}

std::string fitReason(const ShapeFit& fit) {
    return fit.line > 0 ? fit.reason + " (line " + std::to_string(fit.line) + ')' : fit.reason;
}

Json rankedKernelJson(const Sample& sample, const Kernel& kernel, State state, const std::optional<ShapeFit>& fit) {
    Json json{{"path", sample.path()},
              {"shelf", stringOrNull(sample.shelf)},
              {"name", kernel.name},
              {"line", kernel.line},
              {"state", stateName(state)}};
    if (fit)
        json.update(Json{{"fit", fitName(fit->fit)},
                         {"reason", fit->reason},
                         {"reason_line", fit->line > 0 ? Json(fit->line) : Json()}});
    return json;
}

} // namespace kshelf::cli
