//! Which device a rank has, and whether MPI can reach its memory.

use std::env;
use std::ffi::c_int;

use hipthrust::{ErrorKind, Policy, Result};
use libloading::os::unix::Library;
use mpi::traits::Communicator;

use crate::ranks::Ranks;

/// Gives each rank on a machine a GPU of its own, in the order of their ranks. With more ranks than
/// GPUs they share in turn, and with no GPU they get the CPU.
///
/// If `HIPTHRUST_DEVICE` is set, it chooses between AMD, NVIDIA and the CPU, and its index is not
/// used. To leave out some GPUs, hide them with the vendor's own variable.
///
/// # Errors
///
/// On all ranks, if any has a GPU that it cannot use.
pub fn local_policy(comm: &impl Communicator) -> Result<Policy> {
    let ranks = Ranks::of(comm)?;
    let local: usize = ranks.comm.split_shared(comm.rank()).rank() as usize;
    ranks.agree(open(local))
}

fn open(local: usize) -> Result<Policy> {
    type Open = fn(usize) -> Result<Policy>;
    let wanted: String = env::var("HIPTHRUST_DEVICE").unwrap_or_default().trim().to_lowercase();
    let mut unusable = None;
    for (vendor, open) in [("hip", Policy::hip as Open), ("cuda", Policy::cuda)] {
        if !wanted.is_empty() && wanted.split(':').next() != Some(vendor) {
            continue;
        }
        // Counting from the top opens few devices, and each one that is opened costs memory.
        let is_there = |(_, found): &(usize, Result<Policy>)| !matches!(found, Err(error) if error.kind() == ErrorKind::NoDevice);
        match (0..=local).rev().map(|index| (index, open(index))).find(is_there) {
            Some((last, Ok(_))) if last < local => return open(local % (last + 1)),
            Some((_, Ok(policy))) => return Ok(policy),
            Some((_, Err(error))) => unusable = unusable.or(Some(error)),
            None => {}
        }
    }
    unusable.map_or_else(Policy::auto, Err)
}

/// Whether MPI takes pointers to the policy's memory. `HIPTHRUST_MPI_DEVICE_POINTERS` overrides what
/// the MPI library says of itself.
pub(crate) fn mpi_takes_pointers(policy: &Policy) -> bool {
    let queries: &[&str] = match policy.to_string() {
        name if name.starts_with("hip:") => &["MPIX_Query_rocm_support", "MPIX_Query_hip_support"],
        name if name.starts_with("cuda:") => &["MPIX_Query_cuda_support"],
        _ => return true,
    };
    if let Ok(setting @ ("0" | "1")) = env::var("HIPTHRUST_MPI_DEVICE_POINTERS").as_deref() {
        return setting == "1";
    }
    let program = Library::this();
    // SAFETY: where Open MPI or MPICH has one of these extensions, this is its type.
    queries.iter().any(|name| unsafe {
        program.get::<unsafe extern "C" fn() -> c_int>(*name).is_ok_and(|query| query() == 1)
    })
}
