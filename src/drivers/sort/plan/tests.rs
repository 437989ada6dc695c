use super::*;
use crate::backend::Arch::{self, *};
use crate::drivers::sort::Word;
use crate::drivers::sort::pairs::{self, Column, Pairs};
use crate::drivers::sort::run;
use crate::exec::Gpu;
use crate::kernel::Ptr;
use crate::order::KeyShape;

/// A key with a word of so many bits, or with none if that is zero.
fn key(bits: u32) -> Key<'static> {
    let word: Option<Word> = (bits > 0).then(|| Word::of_bits(bits));
    Key { word, shape: None, ..Key::of_words(Word::WHOLE) }
}

#[track_caller]
fn assert_shows(shape: Shape, key: Key<'_>, target: Target<'_>, phrases: &str) {
    let (shown, len) = (format!("{:?}", plan(shape, key, target)), shape.len);
    let rest =
        phrases.split(" .. ").try_fold(&*shown, |rest, phrase| Some(rest.split_once(phrase)?.1));
    assert!(rest.is_some(), "{len} of {}: {phrases} is not in {shown}", shape.key_bytes);
}

/// Each row's plan must show all of its phrases, in order.
#[track_caller]
fn check(
    target: Target<'_>,
    segments: Option<(usize, bool)>,
    rows: &[(usize, [usize; 2], u32, &str)],
) {
    for &(len, [key_bytes, value_bytes], bits, phrases) in rows {
        let shape = Shape { len, key_bytes, value_bytes, is_in_place: true, segments };
        assert_shows(shape, key(bits), target, phrases);
    }
}

#[test]
fn big_items_go_by_index() {
    check(
        Hopper.into(),
        None,
        &[
            (0, [4, 4], 32, "Copy"),
            (9, [16, 16], 64, "KeysAndValues"),
            (9, [16, 17], 64, "KeysAndIndices"),
            (9, [17, 0], 64, "CutKeysAndIndices"),
            (9, [64, 0], 0, "KeysAndValues"),
            (9, [65, 0], 0, ": Indices"),
        ],
    );
}

#[test]
fn a_radix_sort_follows_the_length() {
    check(
        Hopper.into(),
        None,
        &[
            (2048, [4, 0], 32, "OneBlock(512x4)"),
            (4000, [4, 0], 32, "OneTrip .. per_block: 31 }, Input > Spare)"),
            ((1 << 15) - 1, [8, 4], 64, "OneTrip .. per_block: 249"),
            (1 << 15, [4, 0], 32, "TwoTrips { bits: 7, sample_bits: 10"),
            (1 << 15, [4, 0], 16, "512x4, tally: LookBack .. route: Input > Spare > Home,"),
            (1 << 14, [4, 4], 6, "512x4, tally: Recount .. rows: 0,"),
            (1 << 20, [4, 0], 32, "Passes(Passes { tile: 512x24"),
            (1_000_000, [8, 4], 64, "TwoTrips { bits: 9"),
            (3_000_000, [4, 4], 32, "TwoTrips { bits: 10 .. finish: 1024x9"),
            (1 << 22, [4, 0], 32, "Passes(Passes { tile: 512x24"),
            (1 << 23, [4, 0], 32, "Planned .. 512x24 .. Finish(512x9) .. split: None"),
            (1 << 26, [4, 4], 32, "Planned .. 512x16 .. joins: true"),
            (1 << 26, [8, 0], 64, "Planned .. 1024x16"),
            (3_300_000, [8, 4], 64, "Split .. bits: 12, oversampling: 8 .. Input > Spare > Home,"),
            (1 << 22, [8, 4], 64, "Planned .. 256x24 .. buckets: None, split: Some"),
            (1 << 30, [8, 0], 64, "split: Some .. bits: 20 .. Input > Spare > Home > Spare,"),
        ],
    );
    check(
        Cdna.into(),
        None,
        &[(800_000, [4, 0], 32, "TwoTrips { bits: 9"), (1_000_000, [4, 0], 32, "Passes(")],
    );
    check(
        Target::with(Hopper, |limits| limits.can_spin = false),
        None,
        &[
            (1 << 23, [4, 0], 32, "512x24, tally: FromTable"),
            (1 << 22, [8, 4], 64, "Split .. is_chained: false"),
        ],
    );
}

#[test]
fn a_comparison_sort_follows_the_bytes() {
    check(
        Hopper.into(),
        None,
        &[
            (500, [16, 0], 0, "OneBlock(512x3)"),
            (1000, [32, 0], 0, "OneTrip .. Input > Spare"),
            (30_000, [16, 0], 0, "TwoTrips { bits: 7"),
            (30_000, [20, 0], 0, "tile: 512x1, ways: 2"),
            ((12 << 20) - 1, [4, 0], 0, "tile: 256x17, ways: 2"),
            (12 << 20, [4, 0], 0, "tile: 256x17, ways: 4"),
            (12 << 20, [65, 0], 0, "tile: 128x11, ways: 4"),
            (
                100_000_000,
                [8, 0],
                0,
                "Split .. bits: 16, oversampling: 16, checks_order: true .. 256x15",
            ),
            (1 << 24, [20, 0], 0, "ways: 4"),
        ],
    );
}

#[test]
fn a_key_that_is_more_than_a_word_is_used_where_it_pays() {
    let numbers = KeyShape::number;
    let (text, irregular) = (
        KeyShape { slices: 1, may_be_irregular: true, reads_memory: true, ..numbers(0) },
        KeyShape { may_be_irregular: true, ..numbers(32) },
    );
    for (len, key_bytes, fields, phrases) in [
        (9, 16, numbers(128), "survey: None .. bytes: 16 .. OneBlock"),
        (1 << 24, 12, numbers(96), "survey: None .. Planned .. hidden: 4 .. split: Some"),
        (1 << 16, 32, numbers(256), "survey: None .. word: None, steps: Merges"),
        (
            1 << 24,
            32,
            numbers(256),
            "packs: true .. WordsAndIndices .. count: 2 .. otherwise: None",
        ),
        (1 << 24, 20, numbers(160), "WordsAndIndices .. count: 2"),
        (8191, 8, text, "survey: None .. word: None"),
        (8192, 8, text, "WordsAndKeys .. count: 1 .. otherwise: Some .. OneSegment"),
        (1 << 19, 4, irregular, "packs: false .. KeysAndValues .. TwoTrips .. OneSegment"),
        (1 << 20, 4, KeyShape { reads_memory: true, ..irregular }, "CutKeysAndKeys"),
        (1 << 24, 8, KeyShape { is_whole: false, ..numbers(32) }, "ties: Some .. Split"),
    ] {
        let shape = Shape { len, key_bytes, value_bytes: 0, is_in_place: true, segments: None };
        assert_shows(shape, Key { shape: Some(fields), ..key(0) }, Hopper.into(), phrases);
    }
}

#[test]
fn segments_follow_their_lengths() {
    for (mean, is_even, phrases) in [
        (3, true, "waves: 128x4 .. [None, None, None] .. }, None)"),
        (100, true, "waves: 128x14 .. [None, None, None]"),
        (576, true, "waves: 128x18 .. [None, None, None]"),
        (577, true, "[Some(128x10), None, None]"),
        (9216, true, "[Some(1024x9), None, None] .. }, None)"),
        (9217, true, "[None, None, None] .. is_one_launch: false"),
        (8, false, "waves: 128x8 .. [Some(128x10), Some(512x10), None] .. is_one_launch: true"),
        (4096, false, "[Some(128x10), Some(512x10), Some(1024x9)]"),
    ] {
        check(Hopper.into(), Some((mean, is_even)), &[(1 << 20, [4, 4], 32, phrases)]);
    }
    check(
        Hopper.into(),
        Some((9, false)),
        &[
            (4352, [4, 0], 0, "tile: 256x17, window: 3264, row: 16 }, None"),
            (4352, [16, 0], 0, "tile: 256x7, window: 1344, row: 4 }, Some"),
        ],
    );
}

/// Within a class the layout only grows, so this covers every length.
#[test]
fn only_a_rival_length_can_take_more_scratch() {
    let wide = |bits: u32| Key { shape: Some(KeyShape::number(bits)), ..key(0) };
    let shapes = [
        ([1, 0], key(8)),
        ([4, 0], key(32)),
        ([4, 4], key(32)),
        ([8, 0], key(64)),
        ([8, 4], key(64)),
        ([16, 16], key(64)),
        ([8, 0], key(0)),
        ([16, 0], key(0)),
        ([16, 0], wide(128)),
        ([20, 0], wide(160)),
    ];
    for (arch, (bytes, key)) in [Cdna, Cdna4, Rdna, Volta, Ampere, Hopper]
        .into_iter()
        .flat_map(|arch: Arch| shapes.map(|shape| (arch, shape)))
    {
        let column =
            |bytes: usize| Column::in_place(Ptr::new(std::ptr::null_mut()), pairs::bytes(bytes));
        let target: Target<'_> = arch.into();
        // SAFETY: nothing is run.
        let scratch = |len: usize| unsafe {
            let pairs =
                Pairs::new(len.into(), column(bytes[0]), (bytes[1] > 0).then(|| column(bytes[1])));
            Gpu::measure(target, |gpu| run::sort(gpu, key, pairs, None)).unwrap()
        };
        let (mut len, mut most) = (1, 0);
        while len < 1 << 34 {
            let floor: usize =
                rival_lens(len, key, target.limits, false).map(scratch).max().unwrap_or(0);
            for len in [len, class_of(len).end - 1] {
                assert!(scratch(len).max(floor) >= most, "{arch:?}, {len} of {bytes:?}");
                most = scratch(len).max(floor);
            }
            len = class_of(len).end;
        }
    }
}
