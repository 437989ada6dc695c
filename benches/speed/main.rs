//! Times the algorithms by device events, beside CUB or hipCUB under the `bench-peer` feature.
//!
//! With `--quick` or `--first-call` it prints one table. Otherwise it runs under `criterion`.
//!
//! Each module imports only from the rows below its own.
//!
//! | Modules | Job |
//! | --- | --- |
//! | `modes` | Reads the command line, and reports times |
//! | `cases` | Says what is timed |
//! | `work` | Holds the buffers of a case, and times one run |
//! | `inputs`, `peer` | Make keys, and reach CUB or hipCUB |
//! | `item`, `size` | Say what items and lengths are |

mod cases;
mod inputs;
mod item;
mod modes;
mod peer;
mod size;
mod work;

use std::process::ExitCode;

use hipthrust::Policy;

fn main() -> ExitCode {
    let result = Policy::auto().map_err(Into::into).and_then(|policy| {
        if std::env::args().any(|argument| argument == "--quick") {
            return modes::table::print(&policy);
        }
        if std::env::args().any(|argument| argument == "--first-call") {
            return modes::first_call::print(&policy);
        }
        modes::criterion::run(&policy);
        Ok(())
    });
    result
        .map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
