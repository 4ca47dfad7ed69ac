#include "core/anatomy/signature_text.h"

#include "core/base/phrase.h"
#include "core/kernel/languages.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf {

Direction directionOf(const Kernel& kernel, const Anatomy* anatomy, std::size_t parameter) {
    if (anatomy != nullptr)
        return anatomy->uses.at(parameter).direction;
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
        const ir::Parameter lowered = anatomy != nullptr ? anatomy->function->parameters.at(index) : ir::Parameter();
        if (lowered.isMemory() || parameter.isTensor)
            text.direction = describeDirection(anatomy != nullptr ? anatomy->uses.at(index)
                                                                  : ParameterUse{directionOf(kernel, nullptr, index)});
        if (lowered.isMemory() || !lowered.dtype.empty())
            text.type = describeType(lowered);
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
        {"qualifiers", phrase("Declared"), boost::join(kernel.qualifiers, ", ")}};
    for (const std::string& row : kernel.tuning)
        traits.push_back({"tuning", &row == kernel.tuning.data() ? phrase("Autotune") : "", row});
    std::erase_if(traits, [](const Trait& trait) { return trait.value.empty(); });
    return traits;
}

} // namespace kshelf
