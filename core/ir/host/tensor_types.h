// The shapes and dtypes of the tensors that a test or a wrapper makes with torch.
#pragma once

#include "core/ir/host/host_domain.h"

namespace kshelf::ir {

/// Each is null where it is not known.
struct TensorType {
    Value shape = nullptr;
    Value dtype = nullptr;
};

/// `function` is its name after `torch.`.
TensorType typeOfTorchCall(Evaluator& evaluator, const HostDomain& host, std::string_view function,
                           const Arguments& arguments);

TensorType typeOfMethodCall(Evaluator& evaluator, TensorType owner, std::string_view method,
                            const Arguments& arguments);

/// The result of `size`, `dim` or `numel` on a tensor of that shape, which may be null. Null if it is not known.
Value metadataOf(Evaluator& evaluator, Value shape, std::string_view method, const Arguments& arguments);

} // namespace kshelf::ir
