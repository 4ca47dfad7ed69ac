#include "core/base/phrase.h"
#include "core/checks/wrapper/rules.h"

namespace kshelf::audit {

bool synchronises(const Step& step) {
    return step.word == "synchronize";
}

WrapperCheck hostSync() {
    return {{.name = "host-sync",
             .summary = phrase("A wrapper waits for the device."),
             .reason = phrase("A wait in the wrapper stalls the stream for every caller, whether or not it needs the "
                              "result yet."),
             .remedy = phrase("Delete the call: the caller waits.")},
            [](const Subject& subject, Outcome& outcome) {
                for (const Step* step : subject.stepsThat(synchronises, outcome))
                    subject.report(outcome, step->site, phrase("`{}` waits for the device", step->shown));
            }};
}

} // namespace kshelf::audit
