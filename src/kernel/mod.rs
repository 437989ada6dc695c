//! From a kernel template and the user's types to source text, and the cache of what it compiles
//! to.

pub(crate) mod arguments;
mod constants;
mod declare;
pub(crate) mod disk_cache;
pub(crate) mod headers;
pub(crate) mod parts;
pub(crate) mod source;

use std::any::TypeId;
use std::fmt::Write;
use std::panic::Location;

use crate::Result;
use arguments::{Arguments, FaultSink};
use source::Source;

/// A piece of a functor's identity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Token {
    Type(TypeId),
    Number(u64),
}

impl Token {
    pub(crate) fn of<T>() -> Self {
        Self::Type(typeid::of::<T>())
    }
}

/// The widest load that suits items whose size and addresses are all or-ed together in `bits`. A
/// Rust type often has more alignment than it asks for.
pub(crate) fn widest_load(bits: usize) -> u64 {
    1 << (bits | 16).trailing_zeros()
}

/// The part of a kernel that comes from the caller's types, as a C++ type.
pub trait Functor {
    /// Adds what tells apart any two functors whose source could differ.
    fn identify(&self, id: &mut Vec<Token>);

    /// Declares the functor and returns its C++ name.
    fn declare(&self, source: &mut Source) -> String;

    /// Writes the members of the declared type.
    fn arguments(&self, sink: FaultSink, arguments: &mut Arguments);
}

/// One instantiation of a kernel template in `hip/`.
#[derive(Clone, Copy)]
pub(crate) struct Kernel<'a> {
    /// The file under `hip/` that defines it.
    pub header: &'static str,
    /// A template of a functor and a `Config`, with `Args`, `Shared` and `run` as its members.
    pub name: &'static str,
    pub functor: Option<&'a dyn Functor>,
    pub threads: u32,
    /// How many blocks should fit a multiprocessor at once, which caps their registers on NVIDIA.
    pub resident: u32,
    /// Whether it may be set up while the kernel before it runs. That costs a lone launch time.
    pub overlaps: bool,
    /// The constants of its `Config`, beside `THREADS`, `RESIDENT` and `OVERLAPS`.
    pub config: &'a [(&'static str, u64)],
}

/// Identifies a [`Kernel`] without building its source.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct KernelId(&'static str, Vec<Token>, [u32; 3], [u64; 10]);

/// A whole translation unit.
pub(crate) struct Program {
    pub name: &'static str,
    pub entry: String,
    pub text: String,
    /// The places in the user's code that can fault, by the number that the kernel reports.
    pub sites: Vec<&'static Location<'static>>,
}

impl<'a> Kernel<'a> {
    /// A kernel with no functor, whose registers are the compiler's choice.
    pub fn new(
        header: &'static str,
        name: &'static str,
        threads: u32,
        config: &'a [(&'static str, u64)],
    ) -> Self {
        Self { header, name, functor: None, threads, resident: 0, overlaps: true, config }
    }

    pub fn with(self, functor: &'a dyn Functor) -> Self {
        Self { functor: Some(functor), ..self }
    }

    pub fn id(&self) -> KernelId {
        let mut values = [0; 10];
        for (i, (_, value)) in self.config.iter().enumerate() {
            values[i] = *value;
        }
        let mut functor: Vec<Token> = Vec::new();
        self.functor.inspect(|own| own.identify(&mut functor));
        KernelId(self.name, functor, [self.threads, self.resident, self.overlaps.into()], values)
    }

    pub fn program(&self) -> Result<Program> {
        let mut source = Source::default();
        source.include(self.header);
        let functor: String = self.functor.map_or("Nothing".into(), |f| f.declare(&mut source));
        let (mut text, sites) = source.finish()?;

        let (name, entry) = (self.name, format!("hipthrust_{}", self.name));
        text += "\nstruct Config {\n";
        let launch = [
            ("THREADS", self.threads.into()),
            ("RESIDENT", self.resident.into()),
            ("OVERLAPS", self.overlaps.into()),
        ];
        for (constant, value) in launch.iter().chain(self.config) {
            let _ = writeln!(text, "    static constexpr auto {constant} = {value}u;");
        }
        let _ = write!(
            text,
            "}};\nusing Functor = {functor};\nusing Kernel = {name}<Functor, Config>;\n\n\
             }} // namespace ht\n\nHT_ENTRY({entry})\n"
        );
        Ok(Program { name, entry, text, sites })
    }
}
