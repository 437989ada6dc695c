// Device memory: poisoned when fresh, flush against a guard page, and closed to the host except
// while the device is at work.
#pragma once
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace emu {

inline const size_t PAGE = sysconf(_SC_PAGESIZE);
constexpr int POISON = 0xA5;

// Pages between two that may never be touched.
class Guarded {
  public:
    explicit Guarded(size_t bytes) : size((bytes + PAGE - 1) / PAGE * PAGE) {
        void* all = mmap(nullptr, size + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        begin = all == MAP_FAILED ? nullptr : static_cast<char*>(all) + PAGE;
        if (begin && !open(true)) release();
    }
    Guarded(const Guarded&) = delete;
    ~Guarded() { release(); }

    bool open(bool is_open) const {
        return mprotect(begin, size, is_open ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
    }
    char* end() const { return begin + size; }

    const size_t size;
    // Null if there was no room.
    char* begin;

  private:
    void release() {
        if (begin) munmap(begin - PAGE, size + 2 * PAGE);
        begin = nullptr;
    }
};

class DeviceMemory {
  public:
    size_t used = 0, peak = 0;

    // A guard page catches an overrun only on the side that is flush with it, so the caller varies
    // the side. One that ends flush is aligned only as far as its size is, which is stricter
    // than HIP. One that starts flush has a gap after it, where `is_intact` finds a write.
    char* allocate(size_t bytes, int device, bool flush_end) {
        Guarded* pages = new Guarded(bytes);
        if (!pages->begin) return delete pages, nullptr;
        std::memset(pages->begin, POISON, pages->size);
        pages->open(false);
        char* start = flush_end ? pages->end() - bytes : pages->begin;
        allocations[start] = {pages, bytes, device};
        used += bytes;
        peak = std::max(peak, used);
        return start;
    }

    bool free(const char* start) {
        const auto found = allocations.find(start);
        if (found == allocations.end()) return false;
        used -= found->second.bytes;
        delete found->second.pages;
        allocations.erase(found);
        return true;
    }

    // Whether the range lies inside one allocation.
    bool holds(const void* first, size_t bytes) const {
        auto next = allocations.upper_bound(static_cast<const char*>(first));
        if (next == allocations.begin()) return false;
        const auto& [start, allocation] = *--next;
        const size_t offset = static_cast<const char*>(first) - start;
        return offset < allocation.bytes && bytes <= allocation.bytes - offset;
    }

    // Whether the gaps are still poison, as far as a near miss would reach. The memory is open.
    bool is_intact(int device) const {
        for (const auto& [start, allocation] : allocations) {
            if (allocation.device != device) continue;
            const char* end = start + allocation.bytes;
            for (const char* gap = end; gap < end + 256 && gap < allocation.pages->end(); gap++) {
                if (*gap != char(POISON)) return false;
            }
        }
        return true;
    }

    void open(int device, bool is_open) const {
        for (const auto& [start, allocation] : allocations) {
            if (allocation.device == device) allocation.pages->open(is_open);
        }
    }

  private:
    struct Allocation {
        Guarded* pages;
        size_t bytes;
        int device;
    };
    std::map<const char*, Allocation> allocations;
};

} // namespace emu
