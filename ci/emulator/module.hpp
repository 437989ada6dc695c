// Loads a code object, which here is a shared object for the host.
#pragma once
#include "machine.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <fstream>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

namespace emu {

struct Module {
    std::string image;
    void* library = nullptr;

    // HIP is given no length, so it comes from the end of the section table. False if it is no ELF.
    bool read(const void* code) {
        const auto& header = *static_cast<const Elf64_Ehdr*>(code);
        if (std::string(static_cast<const char*>(code), SELFMAG) != ELFMAG) return false;
        image.assign(static_cast<const char*>(code),
                     header.e_shoff + header.e_shnum * header.e_shentsize);
        return true;
    }

    bool load() {
        const int file = memfd_create("kernel", MFD_CLOEXEC);
        if (file < 0) return false;
        // `dlopen` returns the old module for a name that it has seen, and descriptors are reused.
        // So each name is padded with its own pattern of slashes and dots.
        static unsigned loaded = 0;
        std::string path = "/proc/self/fd";
        for (unsigned bits = ++loaded; bits; bits /= 2) path += bits % 2 ? "/." : "//.";
        if (write(file, image.data(), image.size()) == ssize_t(image.size())) {
            library = dlopen((path + "/" + std::to_string(file)).c_str(), RTLD_NOW | RTLD_LOCAL);
        }
        close(file);
        return library;
    }

    // Null if there is no such kernel.
    Kernel* find(const std::string& name) const {
        void* describe = dlsym(library, (EMU_KERNEL_PREFIX + name).c_str());
        return describe ? new Kernel(reinterpret_cast<Kernel (*)()>(describe)()) : nullptr;
    }

    void save(const std::string& dir, const std::string& name) const {
        static unsigned saved = 0;
        std::ofstream(dir + "/" + name + "." + std::to_string(++saved) + ".co", std::ios::binary)
            << image;
    }
};

} // namespace emu
