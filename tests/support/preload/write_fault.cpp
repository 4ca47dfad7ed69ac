#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

// Preloaded into `kshelf`, this makes step $FAULT_STEP of its writing fail: as a full disk does, or with the signal
// $FAULT_SIGNAL if that is set. A step is a write to a regular file, or a rename.
namespace {

bool strikes() {
    static int steps = 0;
    const char* wanted = std::getenv("FAULT_STEP");
    return wanted != nullptr && ++steps == std::atoi(wanted);
}

/// False if the step goes on, as it does after a signal that the program survives.
bool fails() {
    if (const char* number = std::getenv("FAULT_SIGNAL"))
        return kill(getpid(), std::atoi(number)) != 0;
    errno = ENOSPC;
    return true;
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
    const ssize_t half = real(file, bytes, count / 2);
    return fails() ? -1 : half;
}

int faultyRename(const char* from, const char* to) {
    return strikes() && fails() ? -1 : original<decltype(faultyRename)>("rename")(from, to);
}

int faultyRenameAt(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) {
    return strikes() && fails()
               ? -1
               : original<decltype(faultyRenameAt)>("renameat2")(fromFolder, from, toFolder, to, flags);
}
