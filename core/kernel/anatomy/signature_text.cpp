#include "core/kernel/anatomy/signature_text.h"

#include "core/base/phrase.h"
#include "core/kernel/languages.h"

namespace kshelf {

Direction directionOf(const Kernel& kernel, std::size_t parameter) {
    if (kernel.anatomy)
        return kernel.anatomy->ports.at(parameter).direction;
    const Parameter& known = kernel.parameters.at(parameter);
    if (known.isWritten)
        return known.isRead ? Direction::InOut : Direction::Out;
    return known.isRead || known.isConstant ? Direction::In : Direction::Unknown;
}

std::vector<ParameterText> parametersOf(const Kernel& kernel, const Anatomy* anatomy) {
    std::vector<ParameterText> texts;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const Parameter& parameter = kernel.parameters[index];
        ParameterText text{parameter.name,
                           parameter.annotation.empty() ? phrase("not annotated") : parameter.annotation};
        const Port port = anatomy != nullptr ? anatomy->ports.at(index) : Port{.direction = directionOf(kernel, index)};
        if (port.isMemory() || parameter.isTensor)
            text.direction = describeDirection(port);
        if (port.isMemory() || !port.dtype.empty())
            text.type = describeType(port);
        if (parameter.isTuned)
            text.direction = phrase("supplied by a decorator");
        texts.push_back(std::move(text));
    }
    return texts;
}

std::vector<Trait> usageOf(const Kernel& kernel) {
    std::vector<Trait> traits{
        {"dialect", phrase("Dialect"), dialectTitle(kernel.dialect)},
        {"launch", phrase("Launch"), kernel.launchForm.empty() ? "" : '`' + kernel.launchForm + '`'},
        {"launch_note", "", kernel.launchNote},
        {"qualifiers", phrase("Declared"), join(kernel.qualifiers, ", ")}};
    for (const std::string& row : kernel.tuning)
        traits.push_back({"tuning", &row == kernel.tuning.data() ? phrase("Autotune") : "", row});
    std::erase_if(traits, [](const Trait& trait) { return trait.value.empty(); });
    return traits;
}

} // namespace kshelf
