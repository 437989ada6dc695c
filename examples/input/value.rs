//! The value of a matrix's entry: an exact integer, or a real or complex number.

use hipthrust::DeviceType;

/// The kind of number that a matrix holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Real,
    Complex,
    Integer,
    /// The file gives only places, and each counts as the integer 1.
    Pattern,
}

/// One type serves every field, so one set of kernels does too. The parts that a field does not use
/// are zero.
#[derive(Clone, Copy, Default, PartialEq, DeviceType)]
pub struct Value {
    pub integer: i128,
    pub real: f64,
    pub imaginary: f64,
}

#[hipthrust::device]
impl Value {
    /// The sum, whose integer wraps.
    pub fn plus(self, other: Self) -> Self {
        Self {
            integer: self.integer.wrapping_add(other.integer),
            real: self.real + other.real,
            imaginary: self.imaginary + other.imaginary,
        }
    }

    /// Multiplies the real part, or the integer, by one sign, and the imaginary part by the other.
    pub fn with_signs(self, signs: (i8, i8)) -> Self {
        Self {
            integer: self.integer.wrapping_mul(signs.0 as i128),
            real: self.real * signs.0 as f64,
            imaginary: self.imaginary * signs.1 as f64,
        }
    }
}

impl Value {
    /// The sum, unless a part of it overflows.
    pub fn checked_plus(self, other: Self) -> Option<Self> {
        let fits = |a: f64, b: f64| (a + b).is_finite() || !a.is_finite() || !b.is_finite();
        self.integer.checked_add(other.integer)?;
        (fits(self.real, other.real) && fits(self.imaginary, other.imaginary))
            .then(|| self.plus(other))
    }
}

impl Field {
    /// How many words a value takes.
    pub fn width(self) -> usize {
        match self {
            Self::Pattern => 0,
            Self::Real | Self::Integer => 1,
            Self::Complex => 2,
        }
    }

    /// Reads a value from [`Self::width`] words.
    pub fn parse(self, words: &[&str]) -> Result<Value, String> {
        let zero = Value::default();
        Ok(match self {
            Self::Pattern => Value { integer: 1, ..zero },
            Self::Integer => Value { integer: integer(words[0])?, ..zero },
            Self::Real => Value { real: real(words[0])?, ..zero },
            Self::Complex => Value { real: real(words[0])?, imaginary: real(words[1])?, ..zero },
        })
    }

    /// Writes a value with a decimal point, whatever the field, and an integer with every digit.
    pub fn show(self, Value { integer, real, imaginary }: Value) -> String {
        match self {
            Self::Pattern | Self::Integer => format!("{integer}.0"),
            Self::Real => format!("{real:?}"),
            Self::Complex if imaginary < 0.0 => format!("{real:?}{imaginary:?}i"),
            Self::Complex => format!("{real:?}+{:?}i", imaginary.abs()),
        }
    }
}

/// Fortran writes an exponent with a D.
const EXPONENT: [char; 4] = ['e', 'E', 'd', 'D'];

/// The nearest `f64`, which is infinite only if the text says so.
fn real(text: &str) -> Result<f64, String> {
    match text.replace(EXPONENT, "e").parse::<f64>() {
        Ok(value) if value.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) => {
            Err(format!("the value `{text}` does not fit in a 64-bit float"))
        }
        Ok(value) => Ok(value),
        Err(_) => Err(format!("the value `{text}` is not a number")),
    }
}

/// The exact integer, which may be written as `1500`, `1500.0` or `1.5e3`.
fn integer(text: &str) -> Result<i128, String> {
    let not_whole = || format!("the value `{text}` is not an integer");
    let too_big = || format!("the value `{text}` does not fit in a 128-bit integer");
    if text.replace(EXPONENT, "e").parse::<f64>().is_err() || !text.contains(char::is_numeric) {
        return Err(not_whole());
    }
    let (mantissa, exponent) = text.split_once(EXPONENT).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all_digits: String = format!("{whole}{fraction}");
    let digits: &str = all_digits.trim_end_matches('0');
    if !digits.contains(char::is_numeric) {
        return Ok(0);
    }
    // The value is `digits` times ten to this power.
    let exponent: i32 = exponent.parse().map_err(|_| too_big())?;
    let power: i64 = i64::from(exponent) + whole.len() as i64 - digits.len() as i64;
    let scale: Option<i128> = 10i128.checked_pow(power.try_into().map_err(|_| not_whole())?);
    let value = || digits.parse::<i128>().ok()?.checked_mul(scale?);
    value().ok_or_else(too_big)
}
