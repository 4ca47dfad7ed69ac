// NumPy's `.npy` format, versions 1 to 3. A file of Python objects is refused, never unpickled.
#pragma once

#include "core/base/result.h"
#include "core/run/session/host_tensor.h"

namespace kshelf::run {

struct Npy {
    char kind = 'f'; ///< NumPy's letter: b, i, u, f, or V for plain bytes.
    int itemBytes = 4;
    bool isBigEndian = false;
    bool isColumnMajor = false;
    Shape shape;
    std::string_view data;
    std::shared_ptr<void> file; ///< Keeps `data` alive, if it was read from one.

    /// As NumPy calls it: "float32".
    std::string typeName() const;
    /// Nothing for float64 and for plain bytes.
    std::optional<Dtype> dtype() const;
    /// Whether it can be given for a tensor of that dtype: it has that dtype, or stands in for one that NumPy lacks.
    bool canHold(Dtype wanted) const;
    /// Whether it can be compared with one: it can hold it, or both are floats, or both are integers.
    bool canBeReferenceFor(Dtype wanted) const;
    /// It can hold that dtype.
    HostTensor valuesAs(Dtype wanted) const;
    /// It can be a reference for that dtype. The values keep their own, but float64 becomes fp32.
    HostTensor referenceFor(Dtype wanted) const;
};

/// The result views `bytes`. An error has a cause and no path.
Result<Npy> parseNpy(std::string_view bytes);
/// Reads the header alone. The data is mapped into memory.
Result<Npy> openNpy(const std::string& path);

/// What NumPy calls the dtype that such a tensor is saved in: its own, or else float32 or a byte for each element.
std::string npyTypeName(Dtype dtype);
std::string formatNpy(const HostTensor& tensor);

} // namespace kshelf::run
