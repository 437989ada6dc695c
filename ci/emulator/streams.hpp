// Streams that put their work off until the host waits for it, and then do only what that wait
// needs. Work that was not ordered properly therefore really runs out of order.
#pragma once
#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace emu {

// The operations that a capture has recorded.
using Graph = std::vector<std::function<void()>>;

class Stream {
  public:
    explicit Stream(int device) : device(device) {}

    const int device;
    // Counts of the operations since it was created.
    size_t queued = 0, done = 0;
    // Its handle is gone. Work that was queued on it still runs when something waits for that.
    bool is_destroyed = false;
    // While there is one, operations go there instead.
    std::unique_ptr<Graph> capture;

    void push(std::function<void()> operation) {
        if (capture) return capture->push_back(std::move(operation));
        operations.push_back(std::move(operation));
        queued++;
    }

    void run_until(size_t count) {
        while (done < count) {
            const std::function<void()> operation = std::move(operations.front());
            operations.pop_front();
            operation();
            done++;
        }
    }

  private:
    std::deque<std::function<void()>> operations;
};

// A point in a stream, which keeps the stream's work alive after its handle is destroyed.
struct Mark {
    std::shared_ptr<Stream> stream;
    size_t count = 0;
    // When the stream got there, in milliseconds.
    std::shared_ptr<double> time;

    bool is_reached() const { return !stream || stream->done >= count; }
    void reach() const {
        if (stream) stream->run_until(count);
    }
};

struct Event {
    int device;
    bool is_timed;
    Mark mark;
};

} // namespace emu
