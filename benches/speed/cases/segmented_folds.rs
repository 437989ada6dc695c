//! Sums and running sums of segments, given as rows and as offsets, all on u32.

use hipthrust::op::Plus;
use hipthrust::{Rows, device_fn, prim};

use super::case::{Case, case_at};
use super::rows::segment;
use crate::inputs::random::{fraction, mix};
use crate::peer::{Sort, peer};
use crate::work::{Arrange, Columns, Form, Ours, Work, keys_only};

const LEN: usize = 1 << 26;

type Input = Columns<u32, ()>;

fn equal<const WIDTH: usize>(width_name: &str) -> (&str, usize, Arrange<u32, ()>) {
    (width_name, LEN / WIDTH * WIDTH, |p, input| segment(p, input, |_| WIDTH))
}

/// An input has no offsets while its kernels are compiled ahead.
fn count(input: &Input) -> usize {
    input.offsets.len().saturating_sub(1)
}

fn rows(input: &Input) -> Rows {
    Rows(input.keys.len() / count(input).max(1))
}

/// The outputs are as long as the input, so no case has more segments than items.
pub fn cases() -> Vec<Case> {
    let widths = [
        equal::<4>("4"),
        equal::<16>("16"),
        equal::<64>("64"),
        equal::<256>("256"),
        equal::<1000>("1000"),
        equal::<4096>("4096"),
        equal::<128_256>("128256"),
        equal::<{ 1 << 20 }>("2^20"),
        equal::<LEN>("all"),
    ];
    let mixed: [(&str, usize, Arrange<u32, ()>); 4] = [
        ("up to 4000", LEN, |p, input| segment(p, input, |i| mix(i) as usize % 4000)),
        // One segment in `x` has `x` items or more.
        ("power law", LEN, |p, input| segment(p, input, |i| fraction(mix(i)).recip() as usize)),
        ("mostly empty", LEN, |p, input| {
            segment(p, input, |i| if mix(i).is_multiple_of(10) { 50 } else { 0 })
        }),
        ("empty in clumps", LEN, |p, input| {
            segment(p, input, |i| if i % (1 << 20) < 1 << 16 { 100 } else { 0 })
        }),
    ];

    let sum_rows: Ours<u32, ()> = |p, temp, i, o| {
        let totals = o.keys.slice_mut(..count(i).max(1));
        prim::segmented_reduce(p, temp, &i.keys, rows(i), 0, Plus, totals)
    };
    let sum_offsets: Ours<u32, ()> = |p, temp, i, o| {
        prim::segmented_reduce(p, temp, &i.keys, &i.offsets, 0, Plus, o.keys.slice_mut(..count(i)))
    };
    // The kernels cannot tell that this one commutes.
    let sum_in_order: Ours<u32, ()> = |p, temp, i, o| {
        let (plus, totals) = (device_fn!(|a: &u32, b: &u32| a + b), o.keys.slice_mut(..count(i)));
        prim::segmented_reduce(p, temp, &i.keys, &i.offsets, 0, plus, totals)
    };
    let scan_rows: Ours<u32, ()> = |p, temp, i, o| {
        prim::segmented_inclusive_scan(p, temp, (&i.keys, &mut o.keys), rows(i), Plus)
    };
    let scan_offsets: Ours<u32, ()> = |p, temp, i, o| {
        prim::segmented_inclusive_scan(p, temp, (&i.keys, &mut o.keys), &i.offsets, Plus)
    };

    let (both, few) = ([&widths[..], &mixed].concat(), [widths[4], widths[8]]);
    type Family<'a, Width> = (&'a str, &'a [Width], Ours<u32, ()>, Option<Sort>);
    let families: [Family<'_, _>; 5] = [
        ("segmented_reduce rows", &widths, sum_rows, peer!(peer_row_sums)),
        ("segmented_reduce offsets", &both, sum_offsets, peer!(peer_segment_sums)),
        ("segmented_reduce by a function, offsets", &few, sum_in_order, peer!(peer_segment_sums)),
        ("segmented_scan rows", &widths, scan_rows, peer!(peer_segment_scans)),
        ("segmented_scan offsets", &both, scan_offsets, peer!(peer_segment_scans)),
    ];
    let mut cases: Vec<Case> = Vec::new();
    for (family, layouts, ours, peer) in families {
        for &(lengths, len, arrange) in layouts {
            let work = keys_only(|i, _| mix(i as u64) as u32, Form::OutOfPlace, ours, peer);
            cases.push(case_at(&format!("{family} of {lengths}"), [len], Work { arrange, ..work }));
        }
    }
    cases
}
