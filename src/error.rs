//! The one error type.

use std::fmt;

/// The result of a call into this crate.
///
/// ```
/// fn least(items: &[u32]) -> hipthrust::Result<Option<usize>> {
///     hipthrust::min_element(&hipthrust::Policy::auto()?, items)
/// }
/// assert_eq!(least(&[7, 2])?, Some(1));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed: a message for people, and a [`kind`](Error::kind) for programs.
///
/// ```
/// use hipthrust::{ErrorKind, Policy};
///
/// let error = hipthrust::sort_by_key(&Policy::cpu(), &mut [2, 1], &mut ['a']).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::LengthMismatch);
/// assert_eq!(error.to_string(), "lengths differ: the keys have 2 items, the values have 1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`].
///
/// ```
/// use hipthrust::{ErrorKind, Policy};
///
/// let p = match Policy::hip(0) {
///     Err(error) if error.kind() == ErrorKind::NoDevice => Policy::cpu(),
///     other => other?,
/// };
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The device that was asked for is not there.
    NoDevice,
    /// The software that the device needs is missing or too old.
    Unavailable,
    /// An argument or a setting is out of range.
    InvalidArgument,
    /// Arguments that must be equally long are not.
    LengthMismatch,
    /// The data is not on the policy's device.
    WrongDevice,
    /// The temporary storage is smaller than the first call asked for.
    TempTooSmall,
    /// The integer type of the positions cannot hold the last one.
    PositionsTooNarrow,
    /// An index, a bin number or an offset lies outside what it points into.
    OutOfRange,
    /// An output has less room than there are items to write.
    OutputTooShort,
    /// The integer type of the counts cannot hold one of them.
    CountTooLarge,
    /// The device has too little free memory.
    OutOfMemory,
    /// A kernel could not be built.
    Compile,
    /// A device function did what would panic in Rust, such as an index out of bounds.
    DeviceFault,
    /// The vendor's runtime reported a failure.
    Runtime,
}

impl Error {
    /// An error of your own, for a crate that builds on this one and fails as it does.
    ///
    /// ```
    /// use hipthrust::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::InvalidArgument, "no keys");
    /// assert_eq!((error.kind(), error.to_string()), (ErrorKind::InvalidArgument, "no keys".into()));
    /// ```
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The cause.
    ///
    /// ```
    /// let error = hipthrust::copy(&hipthrust::Policy::cpu(), &[1, 2], &mut [0]).unwrap_err();
    /// assert_eq!(error.kind(), hipthrust::ErrorKind::LengthMismatch);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns early with an error of the given kind and a formatted message.
macro_rules! refuse {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::new($crate::ErrorKind::$kind, format!($($message)+)))
    };
}
pub(crate) use refuse;
