#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

// Preloaded into `kshelf`, this makes step $FAULT_STEP of its writing fail: by a kill if $FAULT_KILLS is set, else as
// a full disk does. A step is a write to a regular file, or a rename.
namespace {

bool strikes() {
    static int steps = 0;
    const char* wanted = std::getenv("FAULT_STEP");
    return wanted != nullptr && ++steps == std::atoi(wanted);
}

int fail() {
    if (std::getenv("FAULT_KILLS") != nullptr)
        std::raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

template <typename Function>
Function* original(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

extern "C" ssize_t faultyWrite(int file, const void* bytes, size_t count) __asm__("write");
extern "C" int faultyRename(const char* from, const char* to) __asm__("rename");
extern "C" int faultyRenameAt(int fromFolder, const char* from, int toFolder, const char* to,
                              unsigned flags) __asm__("renameat2");

ssize_t faultyWrite(int file, const void* bytes, size_t count) {
    const auto real = original<decltype(faultyWrite)>("write");
    struct stat about {};
    if (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || !strikes())
        return real(file, bytes, count);
    real(file, bytes, count / 2);
    return fail();
}

int faultyRename(const char* from, const char* to) {
    return strikes() ? fail() : original<decltype(faultyRename)>("rename")(from, to);
}

int faultyRenameAt(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) {
    return strikes() ? fail() : original<decltype(faultyRenameAt)>("renameat2")(fromFolder, from, toFolder, to, flags);
}
