//! The types and orders that go to merge sort.

use hipthrust::__private::{Overrides, with_overrides};
use hipthrust::order::{Bits, Greater, Less, TotalOrder};
use hipthrust::{
    DeviceOrd, DeviceType, DeviceVec, Order, Policy, device_fn, prim, sort_by_key, sort_by_key_with,
};

use crate::support::{Pattern::*, *};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, DeviceType, DeviceOrd)]
struct Padded {
    small: u8,
    large: u64,
    middle: i16,
}

impl Sample for Padded {
    fn from_word(word: u128) -> Self {
        Self {
            small: (word >> 126) as u8,
            large: (word >> 123 & 7) as u64,
            middle: (word >> 100) as i16,
        }
    }
    fn same(&self, other: &Self) -> bool {
        self == other
    }
}

fn natural<K: Sample + DeviceOrd + PartialOrd, V: Sample>() {
    let p = policy();
    check::<K, V>(
        &p,
        inputs::<K, V>(&p, Tiles::Merge),
        |a, b| a.partial_cmp(b).unwrap(),
        |k, v| sort_by_key(&p, k, v),
    );
}

macro_rules! natural_tests {
    ($($name:ident: $K:ty, $V:ty;)*) => {$(
        #[test]
        fn $name() {
            natural::<$K, $V>();
        }
    )*};
}

natural_tests! {
    one_byte_keys: [u8; 1], u32;
    three_byte_keys: [i8; 3], ();
    tuples: (u16, i16), [u8; 7];
    twelve_byte_keys: [u32; 3], u8;
    padded_structs: Padded, u128;
    the_largest_carried_keys: (bool, i128), u32;
    keys_sorted_by_index: [u16; 17], u16;
    values_gathered_by_index: (u8, u8), [u64; 9];
    both_by_index: [u64; 8], [u8; 33];
    keys_of_no_size: (), u32;
}

#[test]
fn huge_items() {
    let p = policy();
    let inputs = vec![(3, Random), (1500, FewValues)];
    check::<[u32; 1024], [u8; 4099]>(
        &p,
        inputs,
        |a, b| b.cmp(a),
        |k, v| sort_by_key_with(&p, k, v, Greater),
    );
}

#[test]
fn floats_in_fields_follow_the_rules_for_floats() {
    let p = policy();
    let compare =
        |a: &[f32; 2], b: &[f32; 2]| nans_last(&a[0], &b[0]).then(nans_last(&a[1], &b[1]));
    check::<[f32; 2], u32>(&p, both_sizes(), compare, |k, v| sort_by_key(&p, k, v));
}

#[test]
fn a_comparator_at_every_length() {
    let p = policy();
    let sort = |k: &mut _, v: &mut _| {
        sort_by_key_with(&p, k, v, device_fn!(|a: &u32, b: &u32| a >> 20 > b >> 20))
    };
    check::<u32, u32>(
        &p,
        inputs::<u32, u32>(&p, Tiles::Merge),
        |a, b| (b >> 20).cmp(&(a >> 20)),
        sort,
    );
}

#[test]
fn more_tiles_than_one_block_partitions() {
    let p = policy();
    let order = device_fn!(|a: &[u64; 4], b: &[u64; 4]| a[0] >> 50 < b[0] >> 50);
    let inputs = vec![(if is_emulated() { 50_003 } else { 700_001 }, Random)];
    check::<[u64; 4], ()>(
        &p,
        inputs,
        |a, b| (a[0] >> 50).cmp(&(b[0] >> 50)),
        |k, _| hipthrust::sort_with(&p, k, order),
    );
}

#[test]
fn wide_indices() {
    let p = with_overrides(&policy(), Overrides { wide: true, ..Default::default() });
    check::<[u16; 17], u8>(&p, both_sizes(), Ord::cmp, |k, v| sort_by_key(&p, k, v));
}

pub fn by_merge<K: DeviceType, V: Sample>(
    p: &Policy,
    k: &mut DeviceVec<K>,
    v: &mut DeviceVec<V>,
    order: impl Order<K>,
) -> hipthrust::Result<()> {
    let mut temp =
        DeviceVec::filled(p, 0, prim::merge_sort_pairs(p, None, &mut *k, &mut *v, &order)?)?;
    prim::merge_sort_pairs(p, Some(temp.slice_mut(..)), k, v, &order).map(drop)
}

#[test]
fn the_merge_sort_takes_the_radix_orders_too() {
    let p = policy();
    check::<f32, u32>(&p, both_sizes(), nans_last, |k, v| by_merge(&p, k, v, Less));
    check::<f64, u32>(&p, both_sizes(), f64::total_cmp, |k, v| by_merge(&p, k, v, TotalOrder));
    let key = |k: &i128| (k ^ i128::MIN) as u128 >> 60;
    check::<i128, u32>(
        &p,
        both_sizes(),
        |a, b| key(a).cmp(&key(b)),
        |k, v| by_merge(&p, k, v, Bits(60..128)),
    );
}
