#include "core/deliver/adapt/trial.h"

#include "core/deliver/adapt/adapt.h"

namespace kshelf {

Trial Trial::of(const Adapted& adapted) {
    return {adapted.source, adapted.kernel, adapted.overrides};
}

Result<run::Session> Trial::dryRun(run::Request request, Progress* progress) const {
    request.path = source->path();
    request.overrides = overrides;
    return run::runSession(*source->code(), *kernel, request, progress);
}

} // namespace kshelf
