//! Plants faults in the real kernels, and requires that the emulator catches each.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::algorithms::{Algorithm, Data};
use crate::common::*;

/// About 50 tiles of a radix pass.
const LONG: usize = 200_000;
const SHORT: usize = 9001;

/// An edit to a file of `hip/`, and a call from `tests/common/algorithms/` that runs into it.
struct Plant {
    algorithm: &'static str,
    len: usize,
    header: &'static str,
    old: &'static str,
    new: &'static str,
}

/// Makes a test of each entry, and lists them all in `FAULTS`.
macro_rules! faults {
    ($($test:ident: $algorithm:literal, $len:expr, $header:literal, $old:literal => $new:literal;)*) => {
        const FAULTS: &[Plant] =
            &[$(Plant { algorithm: $algorithm, len: $len, header: $header, old: $old, new: $new }),*];
        $(
            #[test]
            fn $test() {
                Plant { algorithm: $algorithm, len: $len, header: $header, old: $old, new: $new }.is_caught();
            }
        )*
    };
}

// Each folder of hip/kernels/ needs a line here.
faults! {
    a_rank_without_its_barrier: "sort", LONG, "block/radix_rank.hpp", "block_sync();\n        return start;" => "return start;";
    a_look_back_that_does_not_wait: "sort", LONG, "block/look_back.hpp", "while (words[i] < OWN)" => "while (false)";
    a_read_of_unwritten_scratch: "sort", LONG, "kernels/sort/radix/histogram.hpp", "static_cast<Offset*>(args.table)[i] = 0;" => ";";
    keys_written_over_counts_in_use: "sort", LONG, "block/scatter_tile.hpp", "block_sync();\n            each_striped<ITEMS>(" => "each_striped<ITEMS>(";
    a_ticket_read_before_its_barrier: "sort", LONG, "kernels/sort/radix/scatter.hpp", "block_sync();\n            tile = shared.tile;" => "tile = shared.tile;";
    bins_read_before_their_barrier: "histogram", SHORT, "kernels/histogram/few_bins.hpp", "block_sync();\n        for" => "for";
    slots_read_before_their_barrier: "histogram of many bins", SHORT, "kernels/histogram/many_bins.hpp", "}\n            block_sync();\n            HT_UNROLL\n            for (u32 i = 0; i < ITEMS; i++) {\n                const u32 slot" => "}\n            for (u32 i = 0; i < ITEMS; i++) {\n                const u32 slot";
    a_bucket_left_one_short: "sort of wide keys by comparator", SHORT, "kernels/sort/buckets/sort.hpp", "to, first, len);" => "to, first, len - 1);";
    runs_read_before_their_barrier: "sort", SHORT, "kernels/sort/trips/finish.hpp", "done);\n            block_sync();\n        };" => "done);\n        };";
    words_of_the_wrong_records: "sort by slices", SHORT, "kernels/sort/words/next.hpp", "depth, record, pivot, of_pivot" => "depth, record / 2, pivot, of_pivot";
    a_span_that_loses_its_last_row: "sort in little scratch", SHORT, "kernels/sort/lean/copy.hpp", "span.len * args.bytes" => "(span.len - (span.len > 0)) * args.bytes";
    runs_loaded_before_their_barrier: "sort in little scratch", SHORT, "kernels/sort/merge/runs.hpp", "- 1};\n        block_sync();" => "- 1};";
    a_range_that_misses_a_wave: "sort by columns", SHORT, "kernels/columns/describe.hpp", "lane_id() == 0 &&" => "thread_id() == 0 &&";
    a_batch_read_before_its_barrier: "gather_bytes", SHORT, "kernels/gather_bytes/copy.hpp", "wave_sync();\n            const u64 stop" => "const u64 stop";
    offsets_read_before_their_barrier: "sort of wide keys", SHORT, "kernels/sort/sample/offsets.hpp", "block_sync();\n\n            Offset next" => "Offset next";
    a_mirror_one_past_the_end: "reverse", SHORT, "kernels/map/copy.hpp", "len - 1 - i / PIECES" => "len - i / PIECES";
    a_flag_that_is_not_cleared: "merge", SHORT, "kernels/merge/merge.hpp", "*args.broken = 0;" => ";";
    a_last_tile_taken_as_full: "sort by comparator", SHORT, "kernels/sort/merge/sort_tiles.hpp", "live(args.columns.len) - first" => "Config::TILE";
    wave_totals_without_their_barrier: "reduce", SHORT, "kernels/reduce/reduce.hpp", "block_sync();" => "";
    a_transpose_without_its_wave_barrier: "inclusive_scan", SHORT, "kernels/scan/scan.hpp", "wave_sync();\n\n        if constexpr (RUNS)" => "if constexpr (RUNS)";
    a_search_that_stops_early: "lower_bound", SHORT, "kernels/search/each.hpp", "found[i] += step;" => "found[i] += step / 2;";
    a_store_where_an_atomic_must_be: "segmented_sort_by_key", SHORT, "kernels/sort/segments/mark.hpp", "global_add(args.marks" => "global_store(args.marks";
    a_team_stored_before_it_is_sorted: "segmented_sort", SHORT, "kernels/sort/segments/in_waves.hpp", "wave_sync();\n            store(" => "store(";
    a_step_that_does_not_wait: "segmented_sort of many segments", LONG, "kernels/sort/radix/segment_steps.hpp", "await_steps(args.list, number, step);" => "";
    a_position_that_does_not_wrap: "segmented_sort_by_key of rows", SHORT, "kernels/segments/number.hpp", "step - width" => "step";
    a_ballot_that_only_some_lanes_reach: "copy_if", SHORT, "kernels/select/select.hpp", "= ballot(is_kept);" => "= is_kept ? ballot(true) : 0;";
    a_count_read_before_its_barrier: "segmented_top_k", 1000, "kernels/top_k/short.hpp", "block_sync();\n        return shared.found;" => "return shared.found;";
    a_table_read_before_its_barrier: "segmented_top_p", SHORT, "kernels/top_p/table.hpp", "});\n        block_sync();" => "});";
    rows_folded_before_their_barrier: "segmented_reduce of rows", SHORT, "kernels/segmented_reduce/rows.hpp", "block_sync();" => "";
    a_length_one_short: "inclusive_scan of a prefix", SHORT, "kernels/lengths/check.hpp", "*step.result = a;" => "*step.result = a - 1;";
    keys_stored_before_they_are_packed: "set_union", SHORT, "kernels/set_ops/combine.hpp", "wave_sync();" => "";
    a_tile_searched_before_its_ticket: "find_if", SHORT, "kernels/find/find.hpp", "block_sync();\n            if (shared.ticket" => "if (shared.ticket";
    owners_listed_before_their_barrier: "expand", SHORT, "kernels/expand/items.hpp", "count_marks(shared);\n        block_sync();" => "count_marks(shared);";
    a_walk_that_stops_past_the_end: "shuffle", SHORT, "kernels/shuffle/permutation.hpp", "while (at >= len)" => "while (false)";
    a_total_folded_into_itself: "scatter_reduce", SHORT, "kernels/scatter_reduce/steps.hpp", "op(update.old," => "op(update.total,";
    a_scan_that_reads_past_its_row: "inclusive_scan", SHORT, "arch/amd.hpp", "smaller(reach, lane % ROW)" => "reach";
    a_broadcast_from_no_one_lane: "inclusive_scan", SHORT, "kernels/scan/scan.hpp", "item_of_lane_before(total)" => "broadcast_item(total, lane - 1)";
    a_key_cut_from_the_wrong_record: "sort by projection", SHORT, "kernels/sort/cut_keys.hpp", "args.records, i)" => "args.records, i / 2)";
}

fn hip_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("hip")
}

/// How a call ends: `right`, `wrong result` or its error. One that is right is made again, on the
/// paths that it otherwise takes only for millions of items.
fn outcome(algorithm: &str, len: usize) -> String {
    let (algorithm, input, p) = (Algorithm::named(algorithm), Data::new(len), policy());
    let expected: Data = algorithm.expected(&input);
    let no_spin: bool = std::env::var_os("HIPTHRUST_NO_SPIN").is_some();
    let long = with_overrides(&p, Overrides { long: true, no_spin, ..Default::default() });
    let split =
        with_overrides(&p, Overrides { split: Some((1, 4)), no_spin, ..Default::default() });
    for p in [p, long, split] {
        let mut data: Data = input.clone();
        match (algorithm.call)(&p, &mut data) {
            Ok(()) if data == expected => {}
            Ok(()) => return "wrong result".into(),
            Err(error) => return error.to_string(),
        }
    }
    "right".into()
}

impl Plant {
    fn in_a_sort(header: &'static str, old: &'static str, new: &'static str) -> Self {
        Self { algorithm: "sort", len: LONG, header, old, new }
    }

    /// All that a child process prints as it makes the call with this plant. `None` in that child,
    /// and without the emulator.
    fn output(&self, settings: &[(&str, &str)]) -> Option<String> {
        let Self { algorithm, len, header, old, new } = *self;
        if role().is_some() {
            println!("outcome: {}", outcome(algorithm, len));
            return None;
        }
        let text: String = fs::read_to_string(hip_dir().join(header)).unwrap();
        assert_eq!(text.matches(old).count(), 1, "hip/{header} must hold {old:?} just once");
        if !is_emulated() {
            return skip("the emulator");
        }
        let plant = format!("{header}=>{old}=>{new}");
        let own = [("HIPEMU_PLANT", &*plant), ("HIPTHRUST_CACHE", "off")];
        let end = child("child").envs(own).envs(settings.iter().copied()).output().unwrap();
        let mut output: String = String::from_utf8_lossy(&[end.stdout, end.stderr].concat()).into();
        // A wild write may miss the guard pages, and land in the host's heap.
        match end.status.code() {
            None => output += "outcome: a crash",
            Some(code) => assert_eq!(code, 0, "{output}"),
        }
        assert!(output.contains("planted in "), "no kernel of {algorithm:?} holds hip/{header}");
        Some(output)
    }

    #[track_caller]
    fn is_caught(&self) {
        let Some(output) = self.output(&[]) else { return };
        let signs = ["outcome: wrong result", "outcome: a crash", "emulator: "];
        assert!(signs.iter().any(|sign| output.contains(sign)), "{output}");
    }

    #[track_caller]
    fn prints(&self, settings: &[(&str, &str)], expected: &str) {
        self.output(settings).inspect(|output| assert!(output.contains(expected), "{output}"));
    }
}

#[test]
fn each_kernel_family_has_a_fault() {
    let folders_in = |parent: &'static str| {
        let entries = fs::read_dir(hip_dir().join(parent)).unwrap().map(Result::unwrap);
        entries
            .filter(|entry| entry.path().is_dir())
            .map(move |entry| Path::new(parent).join(entry.file_name()))
    };
    for folder in folders_in("kernels").chain(folders_in("kernels/sort")) {
        let has_one = FAULTS.iter().any(|plant| Path::new(plant.header).starts_with(&folder));
        assert!(has_one, "plant a fault in hip/{}, in {}", folder.display(), file!());
    }
}

#[test]
fn without_its_fault_each_call_is_right() {
    let Some(_) = is_emulated().then_some(()).or_else(|| skip("the emulator")) else { return };
    let calls: std::collections::BTreeSet<(&str, usize)> =
        FAULTS.iter().map(|plant| (plant.algorithm, plant.len)).collect();
    for (algorithm, len) in calls {
        assert_eq!(outcome(algorithm, len), "right", "{algorithm}");
    }
}

#[test]
fn a_harmless_change_is_not_caught() {
    Plant::in_a_sort("block/radix_rank.hpp", "return start;", "block_sync(); return start;")
        .prints(&[], "outcome: right");
}

#[test]
#[should_panic = "just once"]
fn a_plant_that_matches_nothing_fails() {
    Plant::in_a_sort("arch/amd.hpp", "no such text", "").is_caught();
}

#[test]
fn a_32_bit_lane_mask_is_caught_on_wave_64() {
    if std::env::var("HIPEMU_WAVE").is_ok_and(|wave| wave == "32") {
        return skip("wave 64").unwrap_or(());
    }
    Plant::in_a_sort("arch/amd.hpp", "LaneMask(__builtin_amdgcn", "u32(__builtin_amdgcn")
        .is_caught();
}

/// This shows that such keys take that path, which no log does.
#[test]
fn runs_of_one_digit_are_not_ranked_on_wave_32() {
    if std::env::var("HIPEMU_WAVE").is_ok_and(|wave| wave == "64") {
        return skip("wave 32").unwrap_or(());
    }
    let plant =
        Plant::in_a_sort("block/radix_rank.hpp", "round * WAVE + lane_id()", "round * WAVE");
    Plant { algorithm: "sort of runs", len: SHORT, ..plant }.is_caught();
}

#[test]
fn a_tile_from_the_block_index_hangs() {
    let ticket = "global_add(args.tickets + args.pass, 1u)";
    Plant::in_a_sort("kernels/sort/radix/scatter.hpp", ticket, "block_id()")
        .prints(&[], "emulator: the kernel hangs");
}

#[test]
fn a_barrier_that_only_some_threads_reach_is_reported() {
    Plant::in_a_sort("arch/thread.hpp", "__syncthreads();", "if (wave_id() > 0) __syncthreads();")
        .prints(&[], "emulator: ");
}

/// With this plant, any look-back would fail.
#[test]
fn the_switch_keeps_every_kernel_from_spinning() {
    let (old, new) = ("sum_before() const {", "sum_before() const { __builtin_trap();");
    Plant::in_a_sort("block/look_back.hpp", old, new)
        .prints(&[("HIPTHRUST_NO_SPIN", "1")], "outcome: right");
}
