//! A length that an earlier kernel may have decided.

use crate::kernel::{Ptr, shared};

shared! {
    /// How many items a step works on. The host sizes grids and scratch by the most, and kernels
    /// stop at the live length, so the host never has to wait to learn it.
    pub(crate) struct Len {
        most: usize,
        /// `None` if it is the most. One that is over the most counts as zero.
        live: Option<Ptr<usize>>,
    }
}

impl From<usize> for Len {
    fn from(len: usize) -> Self {
        Self { most: len, live: None }
    }
}

impl Len {
    /// The live length, as `live` in hip/core/len.hpp gives it on a GPU.
    ///
    /// # Safety
    ///
    /// It lies in host memory, and has been written.
    pub unsafe fn on_cpu(self) -> usize {
        // SAFETY: the caller vouches for it.
        let live: usize = self.live.map_or(self.most, |live| unsafe { *live.raw() });
        if live <= self.most { live } else { 0 }
    }
}
