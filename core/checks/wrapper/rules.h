// The rules of the wrapper boundary.
#pragma once

#include "core/base/lines.h"
#include "core/base/rule.h"
#include "core/checks/wrapper/profile.h"
#include "core/checks/wrapper/trace.h"

namespace kshelf {
class SourceFile;
}

namespace kshelf::audit {

/// One file, as the rules see it.
struct Subject {
    const SourceFile& file;
    LineIndex lines;
    Profile profile = Profile::Strict;
    bool isDeliverable = false; ///< By its path, it must hold a wrapper.
    std::vector<Trace> wrappers;
    std::vector<Launch> launches; ///< Those of the wrappers, and every launch of another dialect's kernel.

    /// Adds the call chain to the message.
    Finding& report(Outcome& outcome, const Site& site, const std::string& message) const;
    /// The steps of all wrappers that `test` picks. It counts the wrappers as examined.
    std::vector<const Step*> stepsThat(bool (*test)(const Step&), Outcome& outcome) const;
};

using WrapperCheck = Check<Subject>;

WrapperCheck hostCast();
WrapperCheck hostLayout();
WrapperCheck hostAlloc();
WrapperCheck hostCompute();
WrapperCheck hostSync();
WrapperCheck launchCount();
WrapperCheck launchForm();
WrapperCheck wrapperDtype();
WrapperCheck wrapperShape();
WrapperCheck wrapperOrder();
WrapperCheck kernelCount();
WrapperCheck halfTheCores();

WrapperCheck unknownCall();

// Each step belongs to one rule; `unknown-call` takes those that none of these claims.
bool casts(const Step& step);
bool changesLayout(const Step& step);
bool allocates(const Step& step);
bool computes(const Step& step);
bool synchronises(const Step& step);

/// A loop, or a helper with several callers, shows the same fault more than once. The first chain is kept.
void dropRepeats(Findings& findings);

} // namespace kshelf::audit
