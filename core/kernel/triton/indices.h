// The index arithmetic of a Triton kernel, and what a comparison of indices says about the number of programs.
#pragma once

#include "core/kernel/triton/polynomial.h"

namespace kshelf::triton {

/// The program's id along `axis` is below `count`, which is a Python expression for the host.
struct Bound {
    std::size_t axis = 0;
    std::string count;

    auto operator<=>(const Bound&) const = default;
};

/// Makes the factors that only the device knows. Every other factor is a Python expression for the host.
class Indices final {
public:
    Polynomial programId(std::size_t axis);
    /// Takes each value from 0 to `last` within one program, as `tl.arange` and a loop's counter do.
    Polynomial lane(const Polynomial& last);

    bool isKnownToHost(const Polynomial& value) const;
    /// The axes whose program ids it depends on.
    std::vector<std::size_t> axesOf(const Polynomial& value) const;
    /// `dividend // divisor`, where the host knows both, or the dividend is a program id.
    std::optional<Polynomial> quotient(const Polynomial& dividend, const Polynomial& divisor);
    /// What `index < limit` implies, if each program takes its own run of indices and the runs leave no gap.
    std::optional<Bound> boundOf(const Polynomial& index, const Polynomial& limit) const;

private:
    struct Factor {
        std::optional<std::size_t> axis; ///< Nothing for a lane.
        Polynomial divisor = 1;          ///< Of a program id.
        Polynomial last;                 ///< Of a lane.
    };

    Polynomial add(Factor factor);

    std::map<std::string, Factor> m_factors;
};

/// `triton.cdiv` of two values that the host knows.
Polynomial ceilingQuotient(const Polynomial& dividend, const Polynomial& divisor);

} // namespace kshelf::triton
