//! pytorch 180150: a sum of 16-bit floats must not stall where one more item no longer moves it.

use half::{bf16, f16};
use hipthrust::op::Plus;
use hipthrust::{Zip, device_fn};

use crate::support::*;

macro_rules! sums {
    ($name:ident, $half:ty, $ten_thousand:literal) => {
        #[test]
        fn $name() {
            let (p, one, init) = (policy(), <$half>::ONE, <$half>::from_f32(3.0));
            let total = hipthrust::reduce(&p, &vec![one; 10_000], <$half>::ZERO, Plus).unwrap();
            assert_eq!(total.to_f32(), $ten_thousand);
            assert_eq!(hipthrust::reduce(&p, &[one; 0], init, Plus), Ok(init));

            // Sums of small integers are exact in `f32`, so each result has one right value.
            let (len, run, mut rng) = (30_000, 11_000, rng());
            let numbers: Vec<u32> = (0..len).map(|_| rng.u32(..3)).collect();
            let keys: Vec<usize> = (0..len).map(|i| i / run).collect();
            let round = |sum: u32| <$half>::from_f32(sum as f32);
            let items: Vec<$half> = numbers.iter().copied().map(round).collect();
            let scanned = |run: usize, init: Option<u32>| -> Vec<$half> {
                let step = |sum: &mut u32, x: &u32| {
                    *sum += x;
                    Some(round(init.map_or(*sum, |init| init + *sum - x)))
                };
                numbers.chunks(run).flat_map(|run| run.iter().scan(0, step)).collect()
            };

            let mut out = items.clone();
            hipthrust::inclusive_scan(&p, &mut out, Plus).unwrap();
            assert_same(&out, &scanned(len, None));
            hipthrust::exclusive_scan(&p, (&items, &mut out), init, Plus).unwrap();
            assert_same(&out, &scanned(len, Some(3)));
            hipthrust::inclusive_scan_by_key(&p, &keys, (&items, &mut out), &Plus).unwrap();
            assert_same(&out, &scanned(run, None));
            hipthrust::exclusive_scan_by_key(&p, &keys, (&items, &mut out), init, Plus).unwrap();
            assert_same(&out, &scanned(run, Some(3)));

            let (mut firsts, mut totals) = (keys.clone(), items.clone());
            assert_eq!(hipthrust::reduce_by_key(&p, &mut firsts, &mut totals, Plus), Ok(3));
            let expected: Vec<$half> =
                numbers.chunks(run).map(|run| round(run.iter().sum())).collect();
            assert_same(&totals[..3], &expected);

            let first = device_fn!(|x: &($half,)| x.0);
            let total = hipthrust::reduce(&p, hipthrust::Map(Zip((&items,)), first), init, Plus);
            assert_eq!(total, Ok(round(3 + numbers.iter().sum::<u32>())));
        }
    };
}

sums!(f16_is_summed_in_f32_and_rounded_once, f16, 10_000.0);
sums!(bf16_is_summed_in_f32_and_rounded_once, bf16, 9_984.0);
