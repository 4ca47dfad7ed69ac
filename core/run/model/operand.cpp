#include "core/run/model/operand.h"

namespace kshelf::run {

double Scalar::asReal() const {
    if (isFloat(dtype))
        return real;
    return dtype == Dtype::Uint64 ? static_cast<double>(static_cast<unsigned long long>(integer))
                                  : static_cast<double>(integer);
}

Scalar Scalar::as(Dtype wanted) const {
    Scalar result{.dtype = wanted, .isTyped = true, .origin = origin};
    if (isFloat(wanted)) {
        result.real = realOfBits(bitsOfReal(asReal(), wanted), wanted);
    } else if (wanted == Dtype::Bool) {
        result.integer = asReal() != 0 ? 1 : 0;
    } else {
        const Dtype widest = wanted == Dtype::Uint64 && real >= 0 ? wanted : Dtype::Int64;
        result.integer = wrapped(isFloat(dtype) ? saturated(real, widest, Rounding::TowardZero) : integer, wanted);
    }
    return result;
}

Operand listOf(std::vector<Operand> items) {
    return std::make_shared<const Record>(Record{.items = std::move(items)});
}

std::span<const Operand> itemsOf(const Operand& operand) {
    const auto* list = std::get_if<std::shared_ptr<const Record>>(&operand);
    return list != nullptr ? std::span((*list)->items) : std::span(&operand, 1);
}

} // namespace kshelf::run
