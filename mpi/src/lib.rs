//! Sorts across many GPUs and machines, with [`hipthrust`] and MPI.
//!
//! Every function here is collective: all the ranks of a communicator call it together. After a
//! sort each rank has as many items as it gave, and the ranks in order hold the stable sort of what
//! they held in order.
//!
//! ```
//! use hipthrust_mpi::mpi::{self, traits::Communicator};
//!
//! let universe = mpi::initialize().expect("MPI starts only once");
//! let world = universe.world();
//! let p = hipthrust_mpi::local_policy(&world)?;
//! let mut keys: Vec<i32> = vec![7, -world.rank(), 3];
//! hipthrust_mpi::sort(&p, &world, &mut keys)?;
//! assert!(keys.is_sorted());
//! # Ok::<(), hipthrust::Error>(())
//! ```
//!
//! # Errors
//!
//! An error on one rank is returned on all, with the same kind and a message that names the rank.
//! Each rank then still has its own items, perhaps in another order, with each value beside its key.

mod buffer;
mod column;
mod devices;
mod exchange;
mod merge;
mod ranks;
mod splitters;

pub use buffer::Buffer;
pub use devices::local_policy;
pub use mpi;

use hipthrust::order::Less;
use hipthrust::{DeviceOrd, DeviceType, Error, ErrorKind, Order, Policy, Result};
use mpi::traits::Communicator;

use column::{Column, Owned, with_items};
use exchange::Exchange;
use ranks::Ranks;

/// Sorts keys in ascending order. See [the crate's page](crate) for an example and the errors.
pub fn sort<T: DeviceOrd>(
    policy: &Policy,
    comm: &impl Communicator,
    keys: impl Buffer<T>,
) -> Result<()> {
    sort_with(policy, comm, keys, Less)
}

/// Sorts keys by an order, which must be the same on every rank.
pub fn sort_with<T: DeviceType>(
    policy: &Policy,
    comm: &impl Communicator,
    keys: impl Buffer<T>,
    order: impl Order<T>,
) -> Result<()> {
    run::<T, ()>(policy, &Ranks::of(comm)?, keys, None::<&mut [()]>, order)
}

/// Sorts keys in ascending order, and moves each value with its key.
///
/// Values travel as plain bytes, so a pointer or a reference in one means nothing on another rank.
/// That is why they must be a [`DeviceType`].
pub fn sort_by_key<T: DeviceOrd, V: DeviceType>(
    policy: &Policy,
    comm: &impl Communicator,
    keys: impl Buffer<T>,
    values: impl Buffer<V>,
) -> Result<()> {
    sort_by_key_with(policy, comm, keys, values, Less)
}

/// Sorts keys by an order, and moves each value with its key.
pub fn sort_by_key_with<T: DeviceType, V: DeviceType>(
    policy: &Policy,
    comm: &impl Communicator,
    keys: impl Buffer<T>,
    values: impl Buffer<V>,
    order: impl Order<T>,
) -> Result<()> {
    run(policy, &Ranks::of(comm)?, keys, Some(values), order)
}

fn run<T: DeviceType, V: Copy + Send + Sync + 'static>(
    p: &Policy,
    ranks: &Ranks,
    mut keys: impl Buffer<T>,
    mut values: Option<impl Buffer<V>>,
    order: impl Order<T>,
) -> Result<()> {
    ranks.check_same("type of keys and values", std::any::type_name::<(T, V)>())?;
    // A rank must not leave between two collective steps. So each local step ends in `agree`.
    let settle = |result: Result<()>| ranks.agree(p.synchronize().and(result));
    let columns = keys
        .column()
        .and_then(|keys| Ok((keys, values.as_mut().map(|values| values.column()).transpose()?)));
    let (mut keys, mut values) = ranks.agree(columns)?;
    settle(sort_here(p, &mut keys, values.as_mut(), &order))?;
    if ranks.count == 1 {
        return Ok(());
    }

    let cuts: Vec<usize> = splitters::cuts(p, ranks, &keys, &order)?;
    let exchange: Exchange<'_> = Exchange::new(p, ranks, cuts);
    let mut new_keys: Owned<T> = exchange.run(&keys)?;
    let mut new_values: Option<Owned<V>> =
        values.as_ref().map(|values| exchange.run(values)).transpose()?;

    // The caller's buffers keep their items until every rank has its result.
    settle(match (&mut new_keys, &mut new_values) {
        (Owned::Device(keys), None) if merge::pays(&exchange.received) => {
            merge::runs(p, keys, &exchange.received, &order)
        }
        (keys, values) => {
            sort_here(p, &mut keys.column(), values.as_mut().map(Owned::column).as_mut(), &order)
        }
    })?;
    let keys_done: Result<()> = keys.replace(p, &new_keys);
    let values_done =
        values.zip(new_values).map_or(Ok(()), |(mut values, new)| values.replace(p, &new));
    settle(keys_done.and(values_done))
}

fn sort_here<T: DeviceType, V: Copy + Send + Sync + 'static>(
    p: &Policy,
    keys: &mut Column<'_, T>,
    values: Option<&mut Column<'_, V>>,
    order: &impl Order<T>,
) -> Result<()> {
    with_items!(keys, keys => match values {
        None => hipthrust::sort_with(p, keys, order),
        Some(values) => with_items!(values, values => hipthrust::sort_by_key_with(p, keys, values, order)),
    })
}

fn invalid<T>(message: String) -> Result<T> {
    Err(Error::new(ErrorKind::InvalidArgument, message))
}
