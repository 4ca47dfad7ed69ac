#include "core/kernel/anatomy/knobs.h"

#include "core/base/algorithms.h"
#include "core/kernel/anatomy/arithmetic.h"
#include "core/kernel/dtype.h"

#include <cctype>

namespace kshelf::folding {

std::string dtypeOf(const Value& value) {
    const bool named = value.is(Value::Kind::Word) && value.text.starts_with("DT_");
    return named || (value.is(Value::Kind::Foreign) && contains(value.text, "DataType.")) ? knownDtype(value.text)
                                                                                          : std::string();
}

Value valueOfSetting(std::string_view text) {
    if (const std::string dtype = knownDtype(text); !dtype.empty()) {
        std::string word = "DT_";
        for (const char letter : dtype)
            word += static_cast<char>(std::toupper(letter));
        return Value::named(Value::Kind::Word, word);
    }
    const Value number = numberFrom(trim(text));
    return number.is(Value::Kind::Integer) ? number : Value();
}

Value Knobs::constant(std::string_view name, Value value) {
    // A derived constant follows the ones that it is derived from.
    if (value.marks.knobs.any())
        return value;
    if (value.is(Value::Kind::Integer)) {
        const std::string text = std::to_string(value.integer);
        return offer({.name = std::string(name), .value = text}, std::move(value));
    }
    if (const std::string dtype = dtypeOf(value); !dtype.empty())
        return offer({.name = std::string(name), .value = dtype, .choices = tileDtypes()}, std::move(value));
    return value.is(Value::Kind::Unknown) ? open({.name = std::string(name)}) : value;
}

Value Knobs::open(Knob knob) {
    return offer(std::move(knob), {});
}

Value Knobs::offer(Knob knob, Value value) {
    if (const auto tried = m_trial.find(knob.name); tried != m_trial.end())
        value = valueOfSetting(tried->second);
    const Knob* known = findIf(m_knobs, [&](const Knob& other) {
        return other.name == knob.name && other.value == knob.value && other.choices == knob.choices;
    });
    const std::size_t index = known != nullptr ? known - m_knobs.data() : m_knobs.size();
    if (index >= value.marks.knobs.size())
        return value;
    if (known == nullptr)
        m_knobs.push_back(std::move(knob));
    value.marks.knobs.set(index);
    return value;
}

std::vector<Knob> Knobs::among(const Marks& marks) const {
    std::vector<Knob> found;
    for (std::size_t index = 0; index < m_knobs.size(); ++index) {
        const auto sameName = [&](const Knob& other) { return other.name == m_knobs[index].name; };
        if (marks.knobs[index] && !anyOf(found, sameName))
            found.push_back(m_knobs[index]);
    }
    return found;
}

const Strings& tileDtypes() {
    static const Strings dtypes{"fp32",  "fp16",  "bf16", "fp8e4m3fn", "fp8e5m2", "hf8",  "int64",
                                "int32", "int16", "int8", "uint32",    "uint16",  "uint8"};
    return dtypes;
}

} // namespace kshelf::folding
