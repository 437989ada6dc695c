// Decoupled look-back (Merrill and Garland, 2016): a tile learns the sum of all the tiles before it
// while they are still running.
//
// A block may wait only for one that has started, so tiles must be handed out by a ticket and never
// by block index. State and count share one word, so relaxed atomics are enough.
#pragma once
#include "arch/intrinsics.hpp"

namespace ht {

// One chain of words, a word for each tile, `STRIDE` words apart.
//
// The state counts on modulo 4 from one epoch to the next: what the last pass left as "whole" reads
// as "not yet". So a table is zeroed once, before epoch 0, and then serves every pass.
template <class Word, u32 STRIDE> struct LookBack {
    // Words in flight at once. More only add to the traffic that each one waits behind.
    static constexpr u32 WINDOW = 2;
    static constexpr u32 COUNT_BITS = BITS<Word> - 2;
    static constexpr Word OWN = Word(1) << COUNT_BITS, WHOLE = 2 * OWN;
    Word* own_word;
    u32 tile;
    Word epoch_state;

    HT_FN LookBack(Word* chain, u32 tile, u32 epoch)
        : own_word(chain + u64(tile) * STRIDE), tile(tile), epoch_state(epoch * WHOLE) {}

    // Gives the tile's own count, for later tiles to add on their way back.
    HT_FN void publish_own(Word count) const {
        global_store(own_word, Word(epoch_state + OWN + count));
    }

    // Gives the sum up to and including this tile, at which later tiles stop.
    HT_FN void publish_whole(Word sum) const {
        global_store(own_word, Word(epoch_state + WHOLE + sum));
    }

    // The sum of the earlier tiles. There must be one, and tile 0 must publish only a whole sum.
    HT_FN Word sum_before() const {
        Word sum = 0;
        for (u32 back = 1;; back += WINDOW) {
            Word words[WINDOW];
            HT_UNROLL
            for (u32 i = 0; i < WINDOW; i++) words[i] = load(smaller(back + i, tile));
            HT_UNROLL
            for (u32 i = 0; i < WINDOW; i++) {
                while (words[i] < OWN) {
                    pause();
                    words[i] = load(back + i);
                }
                sum += words[i] % OWN;
                if (words[i] >= WHOLE) return sum;
            }
        }
    }

    HT_FN Word load(u32 back) const {
        return global_load(own_word - u64(back) * STRIDE) - epoch_state;
    }
};

} // namespace ht
