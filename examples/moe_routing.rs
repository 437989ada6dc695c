//! Routes the tokens of a mixture-of-experts layer: groups them by expert, lets each expert work on
//! its own, and puts the results back in the tokens' order.

mod input;

use std::io::Write;
use std::process::ExitCode;

use hipthrust::op::Plus;
use hipthrust::order::Bits;
use hipthrust::{DeviceVec, Policy, Positions, Zip, device, device_fn};

/// More than an `i16` can count, so the positions must be wider than the ids.
const TOKENS: usize = 40_000;
const EXPERTS: usize = 48;

type Token = [f32; 16];

/// Stands in for an expert's network.
#[device]
fn apply(weight: f32, token: &Token) -> Token {
    let mut result: Token = *token;
    for i in 0..token.len() {
        result[i] = (token[i] * weight).max(0.0);
    }
    result
}

/// The tokens' results, and where each expert's batch starts.
fn on_device(
    p: &Policy,
    ids: &[i16],
    tokens: &[Token],
    weights: &[f32],
) -> input::Result<(Vec<Token>, Vec<u32>)> {
    let (mut ids, mut tokens) = (DeviceVec::from_slice(p, ids)?, DeviceVec::from_slice(p, tokens)?);
    let weights = DeviceVec::from_slice(p, weights)?;
    let mut from = DeviceVec::filled(p, 0u32, TOKENS)?;
    let mut starts = DeviceVec::filled(p, 0u32, EXPERTS + 1)?;
    let mut batches = DeviceVec::filled(p, Token::default(), TOKENS)?;

    let bits: u32 = EXPERTS.next_power_of_two().ilog2();
    hipthrust::sort_by_key_with(p, &mut ids, Positions(&mut from), Bits(0..bits))?;
    hipthrust::histogram(p, &ids, starts.slice_mut(..EXPERTS))?;
    hipthrust::exclusive_scan(p, &mut starts, 0, Plus)?;
    hipthrust::gather(p, &from, &tokens, &mut batches)?;
    let expert = device_fn!([weights: &[f32]] |(id, token): &(i16, Token)| apply(weights[*id as usize], token));
    hipthrust::scatter(p, hipthrust::Map(Zip((&ids, &batches)), expert), &from, &mut tokens)?;
    p.synchronize()?;
    Ok((tokens.to_vec()?, starts.to_vec()?))
}

fn run([]: [String; 0]) -> input::Result<Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(1);
    // Some experts are more popular than others.
    let ids: Vec<i16> = (0..TOKENS).map(|_| (rng.f32().powi(2) * EXPERTS as f32) as i16).collect();
    let tokens: Vec<Token> =
        (0..TOKENS).map(|_| std::array::from_fn(|_| rng.f32() - 0.5)).collect();
    let weights: Vec<f32> = (0..EXPERTS).map(|_| rng.f32() - 0.5).collect();

    let p = Policy::auto()?.nosync();
    eprintln!("device: {p}");
    let (results, starts) = on_device(&p, &ids, &tokens, &weights)?;

    let expected = ids.iter().zip(&tokens).map(|(&id, token)| apply(weights[id as usize], token));
    let before = |expert: usize| ids.iter().filter(|&&id| (id as usize) < expert).count() as u32;
    input::agree(
        results.into_iter().eq(expected) && starts.iter().copied().eq((0..=EXPERTS).map(before)),
    )?;

    let mut out: Vec<u8> = Vec::new();
    writeln!(out, "{TOKENS} tokens went to {EXPERTS} experts and back, as on the host")?;
    writeln!(out, "first batches start at: {:?}", &starts[..6])?;
    Ok(out)
}

fn main() -> ExitCode {
    input::main("moe_routing", run)
}
