//! How long a chunk is, and how many are on the device at once.

use std::alloc::Layout;
use std::ops::Range;

use super::table::Row;
use crate::drivers::sort::shelf::{BLOCKS_PER_RUN, Shelf};
use crate::drivers::sort::{self, Data, SortOrder};
use crate::exec::{Call, block_bytes, over_limit};
use crate::runtime::allocation::ALIGN;
use crate::runtime::pool::leased_bytes;
use crate::{Error, Policy, Result};

/// The host fills or empties one chunk while two more travel or are sorted.
const LANES: usize = 3;
/// Chunks are page-locked, which takes time. So they are about this share of the data, within
/// these bounds on their bytes, however much the device could hold.
const CHUNKS: usize = 256;
const CHUNK_BYTES: Range<usize> = 16 << 20..1 << 30;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The first row of each block is also a sample of its run.
    pub shelf: Shelf,
    pub lanes: usize,
}

impl Plan {
    fn new(len: usize, chunk: usize, lanes: usize) -> Self {
        let chunk: usize = chunk.max(Self::least_chunk(len));
        let block: usize = (chunk / (BLOCKS_PER_RUN * len.div_ceil(chunk).max(1))).max(1);
        Self { shelf: Shelf { len, chunk: chunk / block * block, block }, lanes }
    }

    /// With shorter chunks, the samples would be over a quarter as many as the rows, or too many for a [`Shelf`].
    fn least_chunk(len: usize) -> usize {
        (5 * len.isqrt()).max(256).max(len >> 14)
    }

    pub fn run(&self, run: usize) -> Range<usize> {
        self.shelf.start_of(run)..self.shelf.start_of(run + 1)
    }

    /// The next plan to try if this one takes too much memory. Overlap is the last thing to go.
    pub fn smaller(&self) -> Option<Self> {
        let Shelf { len, chunk, .. } = self.shelf;
        let next = Self::new(len, chunk * 3 / 4, self.lanes);
        match next.shelf.chunk < chunk && chunk > Self::least_chunk(len) {
            true => Some(next),
            false => (self.lanes > 1).then(|| Self::new(len, 0, self.lanes - 1)),
        }
    }

    /// The best plan for the policy's limit. `refusal` is what a sort all at once gave.
    pub fn within_limit(
        policy: &Policy,
        data: &Data<'_>,
        order: &dyn SortOrder,
        refusal: Error,
    ) -> Result<Self> {
        let (len, row) = (data.keys.len, Row::of(data));
        let bytes: usize = row.columns().iter().map(Layout::size).sum::<usize>().max(1);
        let ample: usize = (len / CHUNKS * bytes).clamp(CHUNK_BYTES.start, CHUNK_BYTES.end) / bytes;
        let Some(limit) = policy.memory_limit else {
            return Ok(Self::new(len, ample.min(len), LANES));
        };

        let need = |row: &Row, len: usize| -> Result<usize> {
            Ok(leases(policy, row, len, order)?.into_iter().map(leased_bytes).sum())
        };
        // The samples are sorted beside their numbers, in pieces themselves if they must be.
        let blocks: usize = Self::new(len, 0, 1).shelf.blocks();
        let samples: usize = blocks.min(Self::least_chunk(blocks));
        let least: usize = need(&row, Self::least_chunk(len))?.max(need(&row.numbered(), samples)?);
        if limit < least {
            // A few rows take less all at once.
            let whole = sort::sort(
                Call::pooled(&policy.dry_run().memory_limit(least)),
                data.clone(),
                order,
            );
            return Err(if whole.is_ok() { refusal } else { over_limit(limit, least) });
        }
        // A sort takes at least twice its data.
        let mut plan = Self::new(len, ample.min(len).min(limit / (2 * LANES * bytes)), LANES);
        while plan.lanes * need(&row, plan.shelf.chunk)? > limit {
            plan = plan.smaller().ok_or_else(|| over_limit(limit, least))?;
        }
        Ok(plan)
    }
}

/// The blocks that a sort of so many rows takes from its pool. Asking also readies its kernels.
pub(super) fn leases(
    policy: &Policy,
    row: &Row,
    len: usize,
    order: &dyn SortOrder,
) -> Result<Vec<usize>> {
    let mut dry: Policy = policy.dry_run();
    dry.memory_limit = None;
    let nowhere = (1..).map(|column| std::ptr::without_provenance_mut(column * ALIGN));
    let scratch: usize = sort::sort(Call::pooled(&dry), row.data(len, None, nowhere), order)?;
    Ok(row.columns().into_iter().map(|item| block_bytes(item, len)).chain([scratch]).collect())
}
