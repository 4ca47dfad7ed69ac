#include "tests/fuzz/targets.h"

#include <cstdint>
#include <cstdlib>

/// libFuzzer's way in. $KSHELF_FUZZ names the target.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const char* name = std::getenv("KSHELF_FUZZ");
    static const auto target = kshelf::test::fuzzTargets().at(name != nullptr ? name : "export");
    target({reinterpret_cast<const char*>(bytes), size});
    return 0;
}
