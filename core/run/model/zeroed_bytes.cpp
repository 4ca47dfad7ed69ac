#include "core/run/model/zeroed_bytes.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace kshelf::run {

void ReleaseBytes::operator()(std::uint8_t* bytes) const {
    if (mapping != nullptr)
        munmap(mapping, mapped);
    else
        std::free(bytes);
}

// With small pages, a large run spends a third of its time on page faults.
ZeroedBytes zeroedBytes(std::size_t size) {
    constexpr std::size_t hugePage = 2 << 20;
    if (size < hugePage) {
        ZeroedBytes bytes(static_cast<std::uint8_t*>(std::calloc(size > 0 ? size : 1, 1)));
        return bytes ? std::move(bytes) : throw std::bad_alloc();
    }
    std::size_t room = size + hugePage;
    const ReleaseBytes release{mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), room};
    void* first = release.mapping;
    if (first == MAP_FAILED)
        throw std::bad_alloc();
    std::align(hugePage, size, first, room);
#ifdef MADV_HUGEPAGE
    madvise(first, size, MADV_HUGEPAGE);
#endif
    return {static_cast<std::uint8_t*>(first), release};
}

} // namespace kshelf::run
