//! A search on a GPU.

use super::{Method, Search};
use crate::Result;
use crate::exec::{Gpu, Len};
use crate::items::Items;
use crate::kernel::{Functor, kernels, shared};

shared! {
    struct SearchArgs {
        needles: Len,
        len: Len,
    }
}

kernels! { in "search/each.hpp":
    struct SearchEach<'a> {
        sorted: &'a Items<'a>,
        needles: &'a Items<'a>,
        is_before: &'a dyn Functor,
        output: &'a Items<'a>,
        finds: bool,
    } takes SearchArgs;
}

kernels! { in "search/windows.hpp":
    struct SearchWindows<'a> {
        sorted: &'a Items<'a>,
        needles: &'a Items<'a>,
        is_before: &'a dyn Functor,
        output: &'a Items<'a>,
        finds: bool,
    } takes SearchArgs;
}

pub(super) unsafe fn search(gpu: Gpu<'_>, method: Method, search: Search<'_>) -> Result<()> {
    let Search { sorted, needles, is_before, output, finds } = search;
    let args = SearchArgs { needles: needles.length(), len: sorted.length() };
    // SAFETY: the caller vouches for the items.
    unsafe {
        match method {
            Method::Each => gpu.launch_over(
                &SearchEach { sorted, needles, is_before, output, finds },
                needles.len,
                &args,
            ),
            Method::Windows(tile) => {
                let kernel = SearchWindows { sorted, needles, is_before, output, finds };
                gpu.launch(&kernel, tile, needles.len.div_ceil(tile.len()), &args)
            }
        }
    }
}
