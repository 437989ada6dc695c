//! Expansions, shuffles and scattered folds.

use hipthrust::Zip;

use super::*;

/// From none to two, with no more in all than there are items.
fn counts(data: &Data) -> Vec<u32> {
    (0..data.len() as u32).map(|i| [1, 0, 0, 2][i as usize % 4]).collect()
}

pub const CALLS: &[Algorithm] = algorithms! { |p, d, old|
    "expand": d.answer = Some(hipthrust::expand(p, &counts(d), Zip((&mut d.map, &mut d.values)))?) => {
        let counts = (0..).zip(counts(old));
        write(&mut d.map, counts.clone().flat_map(|(i, count)| (0..count).map(move |_| i)));
        d.answer = write(&mut d.values, counts.flat_map(|(_, count)| 0..count))
    };
};
