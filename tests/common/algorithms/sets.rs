//! Set operations and tests of membership.

use std::collections::BTreeSet;

use hipthrust::device_fn;

use super::*;

/// Two sets that share some items, and together are as long as the data.
fn sets(data: &Data) -> [BTreeSet<u32>; 2] {
    let (first, second) = data.map.split_at(data.len() / 2);
    [first.iter().copied().collect(), second.iter().map(|x| x + 1).collect()]
}

fn sorted(data: &Data, which: usize) -> Vec<u32> {
    sets(data)[which].iter().copied().collect()
}

pub const CALLS: &[Algorithm] = algorithms! { |p, d, old|
    "set_union": d.answer = Some(hipthrust::set_union(p, &sorted(d, 0), &sorted(d, 1), &mut d.values)?)
        => d.answer = write(&mut d.values, &sets(old)[0] | &sets(old)[1]);
    "set_intersection": d.answer = Some(hipthrust::set_intersection(p, &sorted(d, 0), &sorted(d, 1), &mut d.values)?)
        => d.answer = write(&mut d.values, &sets(old)[0] & &sets(old)[1]);
    "set_difference": d.answer = Some(hipthrust::set_difference(p, &sorted(d, 0), &sorted(d, 1), &mut d.values)?)
        => d.answer = write(&mut d.values, &sets(old)[0] - &sets(old)[1]);
    "set_symmetric_difference": d.answer = Some(hipthrust::set_symmetric_difference(p, &sorted(d, 0), &sorted(d, 1), &mut d.values)?)
        => d.answer = write(&mut d.values, &sets(old)[0] ^ &sets(old)[1]);
    "set_intersection into a short output": d.answer = Some(hipthrust::set_intersection(p, &sorted(d, 0), &sorted(d, 1), &mut d.keys[..(d.map.len() / 3 + 20).min(d.map.len())])?)
        => d.answer = write(&mut d.keys, &sets(old)[0] & &sets(old)[1]);
    "binary_search": {
        let mut found = vec![false; d.len()];
        hipthrust::binary_search(p, &[1 << 28, 3 << 28], &d.keys, &mut found)?;
        write(&mut d.values, found.into_iter().map(u32::from))
    } => write(&mut d.values, old.keys.iter().map(|x| [1 << 28, 3 << 28].contains(x).into()));
    "find_if": d.answer = hipthrust::find_if(p, &d.values, device_fn!(|x: &u32| x % 1000 == 0))?
        => d.answer = old.values.iter().position(|x| x % 1000 == 0);
};
