//! One piece of work with its buffers, which either side can be timed on.

use std::time::{Duration, Instant};

use hipthrust::__private::device_time;
use hipthrust::{DeviceSliceMut, DeviceVec, Policy, Result};

use crate::inputs::generate;
use crate::item::Item;
use crate::peer::{self, Job, Peer};

pub struct Columns<K, V> {
    pub keys: DeviceVec<K>,
    pub values: DeviceVec<V>,
    /// An input's segments, if it has any.
    pub offsets: DeviceVec<u32>,
    /// An output's count, if it has one.
    pub count: DeviceVec<usize>,
}

/// One call of the two-call protocol: from an input, to an output.
pub type Ours<K, V> = fn(
    &Policy,
    Option<DeviceSliceMut<'_, u8>>,
    &Columns<K, V>,
    &mut Columns<K, V>,
) -> Result<usize>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    OutOfPlace,
    /// The output is filled with the input before the timing starts.
    InPlace,
    /// In place, and timed by the wall clock until the call has returned.
    AsCalled,
}

/// What we are timed against.
#[derive(Clone, Copy)]
pub enum Rival<K, V> {
    Peer(Option<peer::Sort>),
    Ourselves(Ours<K, V>),
}

pub struct Work<K, V> {
    pub key: Box<dyn Fn(usize, usize) -> K + Sync>,
    pub value: fn(usize) -> V,
    /// Makes any change to the keys as a whole, and gives their offsets.
    pub arrange: fn(&mut [K]) -> Vec<u32>,
    pub form: Form,
    pub ours: Ours<K, V>,
    pub rival: Rival<K, V>,
}

/// Work on keys that have no values, against the peer.
pub fn keys_only<K>(
    key: impl Fn(usize, usize) -> K + Sync + 'static,
    form: Form,
    ours: Ours<K, ()>,
    peer: Option<peer::Sort>,
) -> Work<K, ()> {
    Work {
        key: Box::new(key),
        value: |_| (),
        arrange: |_| Vec::new(),
        form,
        ours,
        rival: Rival::Peer(peer),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Ours,
    Rival,
    /// One device copy of the same bytes.
    Copy,
}

pub trait Prepare {
    fn prepare<'a>(&'a self, policy: &Policy, len: usize) -> Result<Box<dyn Prepared + 'a>>;
}

pub trait Prepared {
    /// Runs one side once. `None` if it is not available.
    fn time(&mut self, policy: &Policy, side: Side) -> Result<Option<Duration>>;

    /// Whether both sides' last outputs have the same bytes.
    fn outputs_match(&self, policy: &Policy) -> Result<Option<bool>>;
}

struct Buffers<'a, K, V> {
    work: &'a Work<K, V>,
    input: Columns<K, V>,
    /// Ours, then the rival's.
    outputs: [Columns<K, V>; 2],
    temp: DeviceVec<u8>,
}

impl<K: Item, V: Item> Prepare for Work<K, V> {
    fn prepare<'a>(&'a self, policy: &Policy, len: usize) -> Result<Box<dyn Prepared + 'a>> {
        let value: fn(usize) -> V = self.value;
        let values: Vec<V> = generate(len, &|i, _| value(i));
        let mut keys: Vec<K> = generate(len, &*self.key);
        let input = Columns {
            offsets: DeviceVec::from_slice(policy, &(self.arrange)(&mut keys))?,
            count: DeviceVec::filled(policy, 0, 1)?,
            keys: DeviceVec::from_slice(policy, &keys)?,
            values: DeviceVec::from_slice(policy, &values)?,
        };
        // They start as the input, which timing a copy keeps so. Not all work writes every item.
        let output = || -> Result<Columns<K, V>> {
            let mut output = Columns {
                keys: DeviceVec::filled(policy, keys[0], len)?,
                values: DeviceVec::filled(policy, values[0], len)?,
                offsets: DeviceVec::filled(policy, 0, 0)?,
                count: DeviceVec::filled(policy, 0, 1)?,
            };
            hipthrust::copy(policy, &input.keys, &mut output.keys)?;
            hipthrust::copy(policy, &input.values, &mut output.values).map(|()| output)
        };
        let temp = DeviceVec::filled(policy, 0, 1)?;
        let outputs: [Columns<K, V>; 2] = [output()?, output()?];
        Ok(Box::new(Buffers { work: self, input, outputs, temp }))
    }
}

impl<K: Item, V: Item> Prepared for Buffers<'_, K, V> {
    fn time(&mut self, policy: &Policy, side: Side) -> Result<Option<Duration>> {
        let Self { work, input, outputs, temp } = self;
        let (peer, output) = (Peer::on(policy), &mut outputs[usize::from(side != Side::Ours)]);
        let refill = |output: &mut Columns<K, V>| -> Result<()> {
            match peer {
                Some(peer) => {
                    peer.copy(&mut output.keys, &input.keys);
                    peer.copy(&mut output.values, &input.values);
                }
                None => {
                    output.keys = DeviceVec::from_slice(policy, &input.keys.to_vec()?)?;
                    output.values = DeviceVec::from_slice(policy, &input.values.to_vec()?)?;
                }
            }
            Ok(())
        };
        let timed = |run: &mut dyn FnMut(&Policy) -> Result<()>| -> Result<Option<Duration>> {
            policy.synchronize()?;
            if work.form == Form::AsCalled && side != Side::Copy {
                let start = Instant::now();
                return run(policy).map(|()| Some(start.elapsed()));
            }
            let queueing: Policy = hipthrust::__private::queueing(policy);
            device_time(policy, || run(&queueing)).map(Some)
        };
        let reserve = |temp: &mut DeviceVec<u8>, bytes: usize| -> Result<()> {
            if temp.len() < bytes {
                *temp = DeviceVec::filled(policy, 0, bytes)?;
            }
            Ok(())
        };
        if work.form != Form::OutOfPlace {
            refill(output)?;
        }

        match (side, work.rival, peer) {
            (Side::Copy, _, Some(_)) => timed(&mut |_| refill(output)),
            (Side::Ours, ..) | (Side::Rival, Rival::Ourselves(_), _) => {
                let sort: Ours<K, V> = match work.rival {
                    Rival::Ourselves(sort) if side == Side::Rival => sort,
                    _ => work.ours,
                };
                reserve(temp, sort(policy, None, input, output)?)?;
                timed(&mut |policy| sort(policy, Some(temp.slice_mut(..)), input, output).map(drop))
            }
            (Side::Rival, Rival::Peer(Some(sort)), Some(peer)) => {
                let mut job = Job {
                    temp: std::ptr::null_mut(),
                    temp_bytes: 0,
                    keys_in: input.keys.as_ptr().cast(),
                    keys_out: output.keys.as_mut_ptr().cast(),
                    values_in: input.values.as_ptr().cast(),
                    values_out: output.values.as_mut_ptr().cast(),
                    len: input.keys.len(),
                    stream: peer.stream,
                    offsets: input.offsets.as_ptr(),
                    segments: input.offsets.len().saturating_sub(1),
                    count: output.count.as_mut_ptr(),
                };
                // SAFETY: the buffers hold the types that the peer's function is named for, and the
                // timing waits for it.
                let run = |job: &mut Job| unsafe { sort(job) };
                match run(&mut job) {
                    peer::ABSENT => return Ok(None),
                    code => peer::check(code),
                }
                reserve(temp, job.temp_bytes)?;
                job.temp = temp.as_mut_ptr();
                timed(&mut |_| {
                    peer::check(run(&mut job));
                    Ok(())
                })
            }
            _ => Ok(None),
        }
    }

    fn outputs_match(&self, policy: &Policy) -> Result<Option<bool>> {
        let ([ours, theirs], Some(peer)) = (&self.outputs, Peer::on(policy)) else {
            return Ok(None);
        };
        Ok(Some(
            peer.same(policy, &ours.keys, &theirs.keys)?
                && peer.same(policy, &ours.values, &theirs.values)?
                && ours.count.get(0)? == theirs.count.get(0)?,
        ))
    }
}
