#pragma once

#include "core/base/result.h"
#include "core/kernel/anatomy/anatomy.h"
#include "core/kernel/anatomy/trial.h"

#include <memory>

namespace kshelf {

class ModuleView;
struct Definition;
struct Kernel;
struct Outline;

/// Reads the anatomy of a module's PyPTO-Pro kernels, while its syntax tree lives.
class Dissector final {
public:
    Dissector(const ModuleView& module, const Outline& outline, Trial trial = {});
    ~Dissector();
    Dissector(const Dissector&) = delete;
    Dissector& operator=(const Dissector&) = delete;

    /// Null for a kernel of another dialect.
    std::shared_ptr<const Anatomy> anatomyOf(const Definition& definition);

private:
    class Reader;
    const ModuleView& m_module;
    const Outline& m_outline;
    Trial m_trial;
    std::unique_ptr<Reader> m_reader; ///< Made for the first kernel, so that other files cost nothing.
};

/// Why a trial's value cannot be used for that knob; empty if it can.
std::string faultOfSetting(const Knob& knob, std::string_view value);

/// The kernel's anatomy with other values for its knobs. It parses `text`, the kernel's file, again.
Result<std::shared_ptr<const Anatomy>> anatomyWith(const Trial& trial, const Kernel& kernel, std::string_view text,
                                                   const std::string& path);

} // namespace kshelf
