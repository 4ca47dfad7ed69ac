# Compiles for glibc 2.28 on KSHELF_ARCH, with what packaging/build-tarball has put in KSHELF_TOOLS.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES KSHELF_ARCH KSHELF_TOOLS)

# Both architectures are cross builds, so Qt builds no tools of its own and uses the host's.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${KSHELF_ARCH})
set(CMAKE_LIBRARY_ARCHITECTURE ${KSHELF_ARCH}-linux-gnu)
set(CMAKE_C_COMPILER ${KSHELF_TOOLS}/compiler/bin/${KSHELF_ARCH}-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${KSHELF_TOOLS}/compiler/bin/${KSHELF_ARCH}-conda-linux-gnu-g++)

set(CMAKE_FIND_ROOT_PATH ${KSHELF_TOOLS}/qt ${KSHELF_TOOLS}/fmt ${KSHELF_TOOLS}/debian)
set(CMAKE_PREFIX_PATH / /usr)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${KSHELF_TOOLS}/debian)
set(ENV{PKG_CONFIG_LIBDIR} ${KSHELF_TOOLS}/debian/usr/lib/${KSHELF_ARCH}-linux-gnu/pkgconfig)

# Arm's `char` is unsigned and its compilers fuse a multiply and an add; these make our code compute as on x86-64.
# Warnings are the ordinary build's job, with the compiler that the project is developed with.
set(flags "-fsigned-char -ffp-contract=off -w -fPIC -ffunction-sections -fdata-sections")
string(APPEND flags " -isystem ${KSHELF_TOOLS}/debian/usr/include/${KSHELF_ARCH}-linux-gnu")
set(CMAKE_C_FLAGS_INIT ${flags})
set(CMAKE_CXX_FLAGS_INIT ${flags})

# The C++ runtime is linked in, so the engine does not care which libstdc++ torch has loaded.
set(flags "-pthread -static-libstdc++ -static-libgcc -Wl,--gc-sections,--as-needed,-z,defs,-z,relro,-z,now")
set(CMAKE_EXE_LINKER_FLAGS_INIT "${flags} -pie")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${flags})
