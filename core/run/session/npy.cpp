#include "core/run/session/npy.h"

#include "core/base/files.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"

#include <QFile>

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

namespace kshelf::run {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t mostAxes = 32;

struct NativeType {
    Dtype dtype;
    char kind;
};

constexpr std::array<NativeType, 11> nativeTypes{{{Dtype::Bool, 'b'},
                                                  {Dtype::Int8, 'i'},
                                                  {Dtype::Int16, 'i'},
                                                  {Dtype::Int32, 'i'},
                                                  {Dtype::Int64, 'i'},
                                                  {Dtype::Uint8, 'u'},
                                                  {Dtype::Uint16, 'u'},
                                                  {Dtype::Uint32, 'u'},
                                                  {Dtype::Uint64, 'u'},
                                                  {Dtype::Fp16, 'f'},
                                                  {Dtype::Fp32, 'f'}}};

/// The dtype itself if NumPy has it; else one that has all its values.
Dtype savedDtype(Dtype dtype) {
    if (std::ranges::find(nativeTypes, dtype, &NativeType::dtype) != nativeTypes.end())
        return dtype;
    return isFloat(dtype) ? Dtype::Fp32 : isUnsigned(dtype) ? Dtype::Uint8 : Dtype::Int8;
}

Npy savedType(Dtype dtype) {
    const Dtype saved = savedDtype(dtype);
    return {.kind = std::ranges::find(nativeTypes, saved, &NativeType::dtype)->kind, .itemBytes = bitsOf(saved) / 8};
}

/// Its items are the bit patterns of a float that NumPy lacks.
bool hasBitsOf(const Npy& npy, Dtype dtype) {
    return (npy.kind == 'V' || npy.kind == 'u') && savedDtype(dtype) != dtype && npy.itemBytes * 8 == bitsOf(dtype);
}

/// In row-major order. `stored` has the items' width, or is fp32 for float64.
HostTensor itemsOf(const Npy& npy, Dtype stored) {
    HostTensor tensor(stored, npy.shape);
    const std::size_t width = bitsOf(stored) / 8;
    const std::size_t itemBytes = npy.itemBytes;
    if (!npy.isBigEndian && !npy.isColumnMajor && width == itemBytes) {
        std::memcpy(tensor.bytes().data(), npy.data.data(), npy.data.size());
        return tensor;
    }
    const long long size = tensor.size();
    for (long long at = 0; at < size; ++at) {
        long long from = npy.isColumnMajor ? 0 : at;
        for (long long rest = at, axis = std::ssize(npy.shape); npy.isColumnMajor && axis-- > 0;
             rest /= npy.shape[axis])
            from = from * npy.shape[axis] + rest % npy.shape[axis];
        std::array<char, sizeof(double)> item{};
        std::memcpy(item.data(), &npy.data[from * itemBytes], itemBytes);
        if (npy.isBigEndian)
            std::reverse(item.begin(), item.begin() + npy.itemBytes);
        if (width != itemBytes) {
            const std::uint32_t narrowed = bitsOfReal(std::bit_cast<double>(item), Dtype::Fp32);
            std::memcpy(item.data(), &narrowed, sizeof narrowed);
        }
        std::memcpy(&tensor.bytes()[at * width], item.data(), width);
    }
    return tensor;
}

std::optional<Shape> shapeIn(std::string_view tuple) {
    std::vector<std::string_view> items = split(tuple, ',');
    if (!items.empty() && trim(items.back()).empty())
        items.pop_back();
    Shape shape;
    for (const std::string_view item : items) {
        const std::string_view digits = trim(item);
        const char* const end = digits.data() + digits.size();
        const auto read = std::from_chars(digits.data(), end, shape.emplace_back());
        if (read.ec != std::errc() || read.ptr != end || shape.back() < 0 || shape.size() > mostAxes)
            return std::nullopt;
    }
    return shape;
}

Result<Npy> parseHeader(const std::string& header) {
    static const Regex descr(R"(['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[))");
    static const Regex order(R"(['"]fortran_order['"]\s*:\s*(True|False))");
    static const Regex extents(R"(['"]shape['"]\s*:\s*\(([^)]*)\))");
    static const Regex number("^([<>|=]?)(b1|[iu][1248]|f[248]|V[12])$");
    const auto types = descr.all(header);
    const auto orders = order.all(header);
    const auto tuples = extents.all(header);
    const auto shape = tuples.size() == 1 ? shapeIn(tuples[0][1]) : std::nullopt;
    if (types.size() != 1 || orders.size() != 1 || !shape)
        return badInput(phrase("its header does not give a dtype, an order and a shape"));
    const auto type = number.all(types[0].size() > 1 ? types[0][1] : "");
    if (type.empty())
        return badInput(phrase("it holds no plain integers or floats: {}", shorten(types[0][0], 40)));
    return Npy{.kind = type[0][2][0],
               .itemBytes = type[0][2][1] - '0',
               .isBigEndian = type[0][1] == ">",
               .isColumnMajor = orders[0][1] == "True",
               .shape = *shape};
}

} // namespace

std::string Npy::typeName() const {
    if (kind == 'b')
        return "bool";
    return fmt::format("{}{}",
                       kind == 'f'   ? "float"
                       : kind == 'i' ? "int"
                       : kind == 'u' ? "uint"
                                     : "void",
                       itemBytes * 8);
}

std::optional<Dtype> Npy::dtype() const {
    const auto* const found = std::ranges::find_if(
        nativeTypes, [&](const NativeType& each) { return each.kind == kind && bitsOf(each.dtype) == itemBytes * 8; });
    return found != nativeTypes.end() ? std::optional(found->dtype) : std::nullopt;
}

bool Npy::canHold(Dtype wanted) const {
    return dtype() == savedDtype(wanted) || hasBitsOf(*this, wanted);
}

bool Npy::canBeReferenceFor(Dtype wanted) const {
    return canHold(wanted) || (kind != 'V' && (kind == 'f') == isFloat(wanted));
}

HostTensor Npy::valuesAs(Dtype wanted) const {
    HostTensor values = referenceFor(wanted);
    return values.dtype() == wanted ? std::move(values) : values.as(wanted);
}

HostTensor Npy::referenceFor(Dtype wanted) const {
    return itemsOf(*this, hasBitsOf(*this, wanted) ? wanted : dtype().value_or(Dtype::Fp32));
}

Result<Npy> parseNpy(std::string_view bytes) {
    constexpr std::size_t longestHeader = 0xffff;
    const std::size_t lengthAt = magic.size() + 2;
    if (!bytes.starts_with(magic) || bytes.size() < lengthAt)
        return badInput(phrase("it is no .npy file, such as numpy.save writes"));
    const int version = static_cast<unsigned char>(bytes[magic.size()]);
    if (version < 1 || version > 3)
        return badInput(phrase("it has version {} of the .npy format, and only 1 to 3 are known", version));
    const std::size_t headerAt = lengthAt + (version == 1 ? 2 : 4);
    std::uint32_t length = 0;
    bytes.substr(lengthAt, headerAt - lengthAt).copy(reinterpret_cast<char*>(&length), sizeof length);
    if (length > longestHeader || headerAt + length > bytes.size())
        return badInput(phrase("its header is cut short, or too long"));
    auto npy = parseHeader(std::string(bytes.substr(headerAt, length)));
    if (!npy)
        return npy;
    npy->data = bytes.substr(headerAt + length);
    if (const long long needed = elementsOf(npy->shape) * npy->itemBytes; std::ssize(npy->data) != needed) {
        return badInput(phrase("it has {} bytes of data, but {} of {} takes {}", npy->data.size(),
                               shapeText(npy->shape), npy->typeName(), needed));
    }
    return npy;
}

Result<Npy> openNpy(const std::string& path) {
    // Opening a pipe or a device could wait for ever.
    if (!isFile(path))
        return badInput(pathExists(path) ? phrase("is not a regular file") : phrase("no such file"), path);
    const auto file = std::make_shared<QFile>(QString::fromStdString(path));
    const qint64 size = file->size();
    const uchar* const bytes = file->open(QIODevice::ReadOnly) && size > 0 ? file->map(0, size) : nullptr;
    if (bytes == nullptr && (size > 0 || !file->isOpen()))
        return badInput(phrase("cannot be read: {}", file->errorString().toStdString()), path);
    auto npy = parseNpy({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
    if (!npy)
        return badInput(npy.error().cause, path);
    npy->file = file;
    return npy;
}

std::string npyTypeName(Dtype dtype) {
    return savedType(dtype).typeName();
}

std::string formatNpy(const HostTensor& tensor) {
    if (const Dtype saved = savedDtype(tensor.dtype()); saved != tensor.dtype())
        return formatNpy(tensor.as(saved));
    constexpr std::size_t alignment = 64;
    const Npy type = savedType(tensor.dtype());
    std::string header =
        fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", type.itemBytes == 1 ? '|' : '<',
                    type.kind, type.itemBytes, fmt::join(tensor.shape(), ", "), tensor.shape().size() == 1 ? "," : "");
    header.append(alignment - 1 - (magic.size() + 4 + header.size()) % alignment, ' ');
    header += '\n';
    std::string bytes(magic);
    bytes += {1, 0, static_cast<char>(header.size() & 0xffU), static_cast<char>(header.size() >> 8U)};
    bytes += header;
    bytes.append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
    return bytes;
}

} // namespace kshelf::run
