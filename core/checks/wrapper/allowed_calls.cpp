#include "core/checks/wrapper/allowed_calls.h"

#include "core/base/text.h"
#include "core/ir/names.h"

namespace kshelf::audit {

std::string_view lastWordOf(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

bool isOfTorch(std::string_view name) {
    return name.starts_with("torch.") || name.starts_with("torch_npu.");
}

bool givesStream(std::string_view name) {
    return isOneOf(lastWordOf(name), {"current_stream", "default_stream"});
}

bool isAllowedFunction(std::string_view name) {
    const std::string_view module = name.substr(0, name.find('.'));
    const std::string_view word = lastWordOf(name);
    if (givesStream(name) || !ir::dslWord(name).empty() ||
        isOneOf(word, {"get_platform_info", "get_device_properties", "get_device_limit"}))
        return true;
    if (isOfTorch(name))
        return isMetadataMethod(word) ||
               isOneOf(word, {"is_tensor", "device", "finfo", "iinfo", "promote_types", "no_grad", "inference_mode",
                              "current_device", "_check", "_check_value", "_check_type", "Size", "broadcast_shapes"});
    if (module == "builtins")
        return !isOneOf(word, {"eval", "exec", "compile", "__import__", "globals", "locals", "vars", "open", "input",
                               "breakpoint"});
    if (module == "numpy")
        return isOneOf(word, {"prod", "ceil", "floor", "sqrt", "log2", "gcd", "lcm", "int32", "int64", "uint32",
                              "float32", "float64", "iinfo", "finfo", "broadcast_shapes"});
    return (module != name && isOneOf(module, {"math", "operator", "functools", "itertools", "collections",
                                               "dataclasses", "enum", "typing", "types", "contextlib", "logging",
                                               "warnings", "struct", "bisect", "fractions", "re", "time"})) ||
           isOneOf(name, {"os.getenv", "os.environ.get", "sys.exit", "sys.stderr.write", "sys.stdout.write",
                          "pypto_pro.runtime.jit", "pypto_pro.runtime.jit.jit",
                          "pypto_pro.runtime.tilingkey.TilingKeyField"});
}

bool readsNoData(std::string_view name) {
    return isOfTorch(name) || name.ends_with("Error") || name.starts_with("logging.") || name == "itertools.repeat" ||
           isOneOf(lastWordOf(name), {"len", "isinstance", "issubclass", "hasattr", "getattr", "type", "id", "callable",
                                      "current_stream"});
}

bool isMetadataMethod(std::string_view name) {
    return isOneOf(name, {"dim", "ndimension", "size", "stride", "numel", "nelement", "storage_offset", "is_contiguous",
                          "element_size", "is_floating_point", "is_complex", "get_device"});
}

bool isHostMethod(std::string_view name) {
    return isOneOf(name, {"append",     "extend",  "insert",     "pop",       "remove",     "clear",    "index",
                          "count",      "copy",    "reverse",    "discard",   "get",        "items",    "keys",
                          "values",     "update",  "setdefault", "issubset",  "issuperset", "union",    "intersection",
                          "difference", "lower",   "upper",      "strip",     "startswith", "endswith", "format",
                          "join",       "replace", "bit_length", "bit_count", "is_integer"});
}

bool givesHostData(std::string_view word) {
    return isOneOf(word, {"item", "tolist", "data_ptr", "synchronize", "equal", "allclose", "numpy", "any", "all"});
}

} // namespace kshelf::audit
