//! Top-k with u32 positions, against the peer's, and otherwise against our own sort or one read.

use std::time::Duration;

use hipthrust::op::Plus;
use hipthrust::order::{Greater, Less};
use hipthrust::{DeviceOrd, DeviceSliceMut, DeviceType, Order, Policy, Positions};
use hipthrust::{Result, Rows, device_fn, prim};
use rayon::prelude::*;

use super::case::{Case, case_at};
use super::rows::segment;
use crate::inputs::random::{fraction, mix, normal};
use crate::item::Item;
use crate::peer::{Peer, Sort, peer};
use crate::size::MILLION;
use crate::work::{
    Arrange, Buffers, Columns, Form, Ours, Prepare, Prepared, Rival, Side, Work, comparing,
};

type Temp<'a> = Option<DeviceSliceMut<'a, u8>>;
type Pairs<K> = Columns<K, u32>;

/// As a width, it stands for the whole input.
const WHOLE: usize = 0;
/// As a width, it stands for the input's offsets.
const OFFSETS: usize = usize::MAX;
/// As a `k`, it stands for the median alone.
const MEDIAN: usize = 0;
const VOCABULARY: usize = 128_256;

/// What the rival's output is, against which ours is checked.
#[derive(Clone, Copy)]
enum Theirs {
    /// The best keys of each row, in any order.
    Unordered,
    /// Every segment sorted, with positions in the whole input.
    Sorted,
}

/// Work whose two sides do not write the same bytes.
struct TopK<K> {
    work: Work<K, u32>,
    width: usize,
    k: usize,
    theirs: Theirs,
}

struct Ready<'a, K>(&'a TopK<K>, Buffers<'a, K, u32>);

impl<K: Item + PartialOrd> Prepare for TopK<K> {
    fn compile(&self, policy: &Policy, len: usize) -> Result<()> {
        self.work.compile(policy, len)
    }

    fn prepare<'a>(&'a self, policy: &Policy, len: usize) -> Result<Box<dyn Prepared + 'a>> {
        Ok(Box::new(Ready(self, Buffers::new(&self.work, policy, len)?)))
    }
}

impl<K: Item + PartialOrd> Prepared for Ready<'_, K> {
    fn time(&mut self, policy: &Policy, side: Side) -> Result<Option<Duration>> {
        self.1.time(policy, side)
    }

    /// Our keys must be the rival's in order, and our positions must lead to them, with ties rising.
    fn outputs_match(&self, policy: &Policy) -> Result<Option<bool>> {
        let Self(TopK { width, k, theirs, .. }, Buffers { input, outputs: [ours, rival], .. }) =
            self;
        if Peer::on(policy).is_none() {
            return Ok(None);
        }
        let (first, k) = if *k == MEDIAN { (width / 2, 1) } else { (0, *k) };
        let len: usize = input.keys.len();
        let offsets: Vec<usize> = match *width {
            WHOLE => vec![0, len],
            OFFSETS => input.offsets.to_vec()?.into_iter().map(|at| at as usize).collect(),
            width => (0..=len).step_by(width).collect(),
        };
        let slots: usize = (offsets.len() - 1) * k;
        let (best, positions) =
            (ours.keys.slice(..slots).to_vec()?, ours.values.slice(..slots).to_vec()?);
        // Each result's slot, and where its segment starts.
        let results: Vec<(usize, usize)> = (offsets.par_windows(2).enumerate())
            .flat_map_iter(|(i, ends)| {
                (0..k.min(ends[1] - ends[0])).map(move |j| (i * k + j, ends[0]))
            })
            .collect();
        let from: Vec<usize> =
            results.par_iter().map(|&(slot, start)| start + positions[slot] as usize).collect();
        let mut keys: Vec<K> = vec![best[0]; results.len()];
        hipthrust::gather(policy, &from, &input.keys, &mut keys)?;
        let is_found: bool =
            results.par_iter().zip(keys).all(|(&(slot, _), key)| best[slot] == key);

        Ok(Some(
            is_found
                && match theirs {
                    Theirs::Unordered => {
                        let mut keys: Vec<K> = rival.keys.slice(..slots).to_vec()?;
                        keys.chunks_mut(k)
                            .for_each(|row| row.sort_by(|a, b| b.partial_cmp(a).unwrap()));
                        let rises =
                            |i: usize| best[i - 1] != best[i] || positions[i - 1] < positions[i];
                        keys == best && (0..slots).all(|i| i % k == 0 || rises(i))
                    }
                    Theirs::Sorted => {
                        let ranks: Vec<usize> = results
                            .par_iter()
                            .map(|(slot, start)| start + first + slot % k)
                            .collect();
                        let mut expected: Vec<u32> = vec![0; ranks.len()];
                        hipthrust::gather(policy, &ranks, &rival.values, &mut expected)?;
                        expected.into_par_iter().zip(from).all(|(at, from)| at as usize == from)
                    }
                },
        ))
    }
}

fn top_k<T: DeviceType>(
    (p, temp, i, o): (&Policy, Temp<'_>, &Pairs<T>, &mut Pairs<T>),
    (width, k): (usize, usize),
    order: impl Order<T>,
) -> Result<usize> {
    let rows: usize = match width {
        WHOLE => 1,
        OFFSETS => i.offsets.len().saturating_sub(1),
        _ => i.keys.len() / width,
    };
    let slots: usize = rows * k.max(1);
    let (best, at) = (o.keys.slice_mut(..slots), o.values.slice_mut(..slots));
    match width {
        _ if k == MEDIAN => {
            prim::segmented_select_nth(p, temp, &i.keys, Rows(width), width / 2, best, at, order)
        }
        WHOLE => prim::top_k(p, temp, &i.keys, k, best, at, order),
        OFFSETS => prim::segmented_top_k(p, temp, &i.keys, &i.offsets, k, best, at, order),
        _ => prim::segmented_top_k(p, temp, &i.keys, Rows(width), k, best, at, order),
    }
}

fn sort<T: DeviceType>(
    (p, temp, i, o): (&Policy, Temp<'_>, &Pairs<T>, &mut Pairs<T>),
    width: usize,
    order: impl Order<T>,
) -> Result<usize> {
    let (keys, at) = ((&i.keys, &mut o.keys), Positions(&mut o.values));
    match width {
        WHOLE => crate::work::pooled(temp, || hipthrust::sort_by_key_with(p, keys, at, order)),
        OFFSETS => prim::segmented_sort_by_key(p, temp, keys, at, &i.offsets, order),
        _ => prim::segmented_sort_by_key(p, temp, keys, at, Rows(width), order),
    }
}

fn work<K>(key: fn(usize, usize) -> K, ours: Ours<K, u32>, rival: Rival<K, u32>) -> Work<K, u32>
where
    K: 'static,
{
    let (key, form) = (Box::new(key), Form::OutOfPlace);
    Work { key, value: |_| 0, arrange: |_, _| Ok(()), form, ours, rival }
}

fn name(what: &str, width: usize, k: usize) -> String {
    match width {
        _ if k == MEDIAN => format!("select_nth {what}: the median of {width}"),
        WHOLE => format!("top-k {what}: {k} of all"),
        OFFSETS => format!("top-k {what}: {k} of each segment"),
        _ => format!("top-k {what}: {k} of {width}"),
    }
}

fn bell(i: usize, _: usize) -> f32 {
    normal(i as u64) as f32
}

type Key = fn(usize, usize) -> f32;

const KEYS: [(&str, Key); 5] = [
    ("normal", bell),
    ("rising", |i, _| f32::from_bits(0x3000_0000 + i as u32)),
    ("all equal", |_, _| 1.0),
    ("mostly minus infinity", |i, len| {
        if mix(!(i as u64)).is_multiple_of(1000) { bell(i, len) } else { f32::NEG_INFINITY }
    }),
    ("few values", |i, _| (mix(i as u64) % 4) as f32),
];

fn against_peer<const WIDTH: usize, const K: usize>(
    lens: &[usize],
    peer: Option<Sort>,
) -> Vec<Case> {
    let ours: Ours<f32, u32> = |p, temp, i, o| top_k((p, temp, i, o), (WIDTH, K), Greater);
    let case = |(what, key)| {
        let work = work(key, ours, Rival::Peer(peer));
        let top_k = TopK { work, width: WIDTH, k: K, theirs: Theirs::Unordered };
        case_at(&name(what, WIDTH, K), lens.to_vec(), top_k)
    };
    KEYS.map(case).into()
}

/// Against each of FlashInfer's two kernels, on 64, 8 and 1 rows.
fn against_flashinfer<const WIDTH: usize, const K: usize>(peers: [Option<Sort>; 2]) -> Vec<Case> {
    let ours: Ours<f32, u32> = |p, temp, i, o| top_k((p, temp, i, o), (WIDTH, K), Greater);
    let case = |(kernel, peer)| {
        let arrange: Arrange<f32, u32> = |p, input| segment(p, input, |_| WIDTH);
        let work = Work { arrange, ..work(bell, ours, Rival::Peer(peer)) };
        let name: String = name(&format!("against FlashInfer's {kernel}"), WIDTH, K);
        let top_k = TopK { work, width: WIDTH, k: K, theirs: Theirs::Unordered };
        case_at(&name, [64, 8, 1].map(|rows| rows * WIDTH), top_k)
    };
    ["clusters", "radix"].into_iter().zip(peers).map(case).collect()
}

fn against_sort<T: DeviceOrd + PartialOrd, const WIDTH: usize, const K: usize>(
    what: &str,
    len: usize,
    key: fn(usize, usize) -> T,
    arrange: Arrange<T, u32>,
) -> Case {
    let ours: Ours<T, u32> = |p, temp, i, o| top_k((p, temp, i, o), (WIDTH, K), Greater);
    let rival = Rival::Ourselves(|p, temp, i, o| sort((p, temp, i, o), WIDTH, Greater));
    let work = Work { arrange, ..work(key, ours, rival) };
    let top_k = TopK { work, width: WIDTH, k: K, theirs: Theirs::Sorted };
    case_at(&name(&format!("against a sort, {what}"), WIDTH, K), [len], top_k)
}

/// As many rows of this width as make about 32 million items.
fn full(width: usize) -> usize {
    (32 * MILLION).next_multiple_of(width.max(1))
}

fn of_type<T: DeviceOrd + PartialOrd>(what: &str, key: fn(usize, usize) -> T) -> [Case; 4] {
    [
        against_sort::<T, 256, 8>(what, full(256), key, |_, _| Ok(())),
        against_sort::<T, 4096, 50>(what, full(4096), key, |_, _| Ok(())),
        against_sort::<T, VOCABULARY, 50>(what, full(VOCABULARY), key, |_, _| Ok(())),
        against_sort::<T, WHOLE, 50>(what, full(WHOLE), key, |_, _| Ok(())),
    ]
}

fn rows<const WIDTH: usize, const K: usize>() -> Case {
    against_sort::<f32, WIDTH, K>("f32", full(WIDTH), bell, |_, _| Ok(()))
}

/// The median of each row, and the first sixteenth, quarter, half, seven eighths and all of it.
macro_rules! sweep {
    ($($width:literal),*) => {[$(
        rows::<$width, MEDIAN>(),
        rows::<$width, { usize::div_ceil($width, 16) }>(),
        rows::<$width, { $width / 4 }>(),
        rows::<$width, { $width / 2 }>(),
        rows::<$width, { $width / 8 * 7 }>(),
        rows::<$width, $width>(),
    )*]};
}

fn by_comparator<const WIDTH: usize, const K: usize>() -> Case {
    let ours: Ours<f32, u32> =
        |p, temp, i, o| top_k((&comparing(p), temp, i, o), (WIDTH, K), greater());
    let rival =
        Rival::Ourselves(|p, temp, i, o| sort((&comparing(p), temp, i, o), WIDTH, greater()));
    let top_k = TopK { work: work(bell, ours, rival), width: WIDTH, k: K, theirs: Theirs::Sorted };
    case_at(&name("against a sort, comparator", WIDTH, K), [full(WIDTH)], top_k)
}

fn greater() -> impl Order<f32> {
    device_fn!(|a: &f32, b: &f32| a > b)
}

/// The median against one read. It is checked by counting the keys that come before it.
struct Median(Work<f32, u32>);
struct ReadyMedian<'a>(Buffers<'a, f32, u32>);

impl Prepare for Median {
    fn compile(&self, policy: &Policy, len: usize) -> Result<()> {
        self.0.compile(policy, len)
    }

    fn prepare<'a>(&'a self, policy: &Policy, len: usize) -> Result<Box<dyn Prepared + 'a>> {
        Ok(Box::new(ReadyMedian(Buffers::new(&self.0, policy, len)?)))
    }
}

impl Prepared for ReadyMedian<'_> {
    fn time(&mut self, policy: &Policy, side: Side) -> Result<Option<Duration>> {
        self.0.time(policy, side)
    }

    fn outputs_match(&self, policy: &Policy) -> Result<Option<bool>> {
        let (keys, ours) = (&self.0.input.keys, &self.0.outputs[0]);
        let (median, at): (f32, usize) = (ours.keys.get(0)?, ours.values.get(0)? as usize);
        let less =
            hipthrust::count_if(policy, keys, device_fn!([median: f32] |x: &f32| *x < median))?;
        let ties = hipthrust::count_if(
            policy,
            keys.slice(..at),
            device_fn!([median: f32] |x: &f32| *x == median),
        )?;
        Ok(Some(keys.get(at)? == median && less + ties == keys.len() / 2))
    }
}

fn medians() -> [Case; 5] {
    let ours: Ours<f32, u32> = |p, temp, i, o| {
        let (item, at) = (o.keys.slice_mut(..1), o.values.slice_mut(..1));
        prim::select_nth(p, temp, &i.keys, i.keys.len() / 2, Less, item, at)
    };
    let read: Ours<f32, u32> =
        |p, temp, i, o| prim::reduce(p, temp, &i.keys, 0.0, Plus, o.keys.slice_mut(..1));
    KEYS.map(|(what, key)| {
        let work = Median(work(key, ours, Rival::Ourselves(read)));
        case_at(&format!("select_nth against one read, {what}"), [100 * MILLION], work)
    })
}

pub fn cases() -> Vec<Case> {
    let mut cases: Vec<Case> = [
        against_peer::<WHOLE, 50>(&[100 * MILLION, MILLION], peer!(peer_top_50)),
        against_peer::<WHOLE, 2048>(&[100 * MILLION], peer!(peer_top_2048)),
        against_peer::<256, 8>(&[125_000 * 256], peer!(peer_top_8_of_256)),
        against_peer::<4096, 50>(&[8000 * 4096], peer!(peer_top_50_of_4096)),
        against_peer::<VOCABULARY, 50>(
            &[256 * VOCABULARY, 8 * VOCABULARY],
            peer!(peer_top_50_of_128256),
        ),
        against_peer::<VOCABULARY, 2048>(&[256 * VOCABULARY], peer!(peer_top_2048_of_128256)),
    ]
    .into_iter()
    .flatten()
    .collect();
    cases.extend(
        against_peer::<WHOLE, 100_000>(&[100 * MILLION], peer!(peer_top_100000))
            .into_iter()
            .take(1),
    );
    cases.extend(medians());
    let few = [peer!(peer_clusters_top_512), peer!(peer_radix_top_512)];
    let many = [peer!(peer_clusters_top_2048), peer!(peer_radix_top_2048)];
    let beside_flashinfer = [
        against_flashinfer::<65_536, 512>(few),
        against_flashinfer::<131_072, 512>(few),
        against_flashinfer::<262_144, 512>(few),
        against_flashinfer::<65_536, 2048>(many),
        against_flashinfer::<131_072, 2048>(many),
        against_flashinfer::<262_144, 2048>(many),
    ];
    cases.extend(beside_flashinfer.into_iter().flatten());
    cases.extend(sweep!(8, 32, 64, 100, 256, 512, 1000, 4096, 8192, 16_384, 100_000));

    cases.extend([
        rows::<16, 2>(),
        rows::<48, 2>(),
        rows::<256, 1>(),
        rows::<4096, 1>(),
        rows::<257, 8>(),
        rows::<1000, 50>(),
        rows::<1000, 128>(),
        rows::<4097, 50>(),
        rows::<8193, 50>(),
        rows::<16_384, 50>(),
        rows::<50_257, 50>(),
        rows::<VOCABULARY, 10_000>(),
        rows::<WHOLE, { 16 * MILLION }>(),
        by_comparator::<32, 4>(),
        by_comparator::<4096, 1024>(),
        by_comparator::<4096, MEDIAN>(),
        by_comparator::<256, 8>(),
        by_comparator::<4096, 50>(),
        by_comparator::<VOCABULARY, 50>(),
        by_comparator::<WHOLE, 50>(),
    ]);
    cases.extend(of_type("f64", |i, _| normal(i as u64)));
    #[cfg(feature = "half")]
    {
        cases.extend(of_type("f16", |i, len| half::f16::from_f32(bell(i, len))));
        let brain: fn(usize, usize) -> half::bf16 = |i, len| half::bf16::from_f32(bell(i, len));
        cases.extend(of_type("bf16", brain));
        cases.push(against_sort::<_, VOCABULARY, 1>("bf16", 64 * VOCABULARY, brain, |_, _| Ok(())));
    }
    let layouts: [(&str, Arrange<f32, u32>); 4] = [
        ("offsets of 16", |p, input| segment(p, input, |_| 16)),
        ("offsets of 256", |p, input| segment(p, input, |_| 256)),
        ("offsets of 128256", |p, input| segment(p, input, |_| VOCABULARY)),
        // One segment in `x` has `16 * x` items or more.
        ("offsets by a power law", |p, input| {
            segment(p, input, |i| (16.0 / fraction(mix(i))) as usize)
        }),
    ];
    cases.extend(
        layouts.map(|(what, arrange)| {
            against_sort::<f32, OFFSETS, 8>(what, full(WHOLE), bell, arrange)
        }),
    );
    cases
}
