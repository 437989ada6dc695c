//! Matrix Market's matrices, as <https://math.nist.gov/MatrixMarket/formats.html> has them.
//!
//! The crates made for the format report no line, or mirror a symmetric
//! matrix on the host.

use super::value::{Field, Value};
use super::{Result, words};

/// CSR's offsets take 8 bytes a row, however few entries there are.
const MAX_ROWS: u32 = 1 << 28;

pub struct Matrix {
    pub rows: u32,
    pub columns: u32,
    pub field: Field,
    /// As the file has it, such as `general` or `symmetric`.
    pub symmetry: String,
    /// How many entries the file has. An array's zeros count here, and are left out below.
    pub stored: u64,
    /// Row and column, from 0.
    pub places: Vec<(u32, u32)>,
    pub values: Vec<Value>,
    /// The line that each entry is on.
    pub lines: Vec<usize>,
    is_array: bool,
}

impl Matrix {
    /// What an entry's real and imaginary parts are multiplied by to give the one across the
    /// diagonal, if the file leaves that out.
    pub fn mirror(&self) -> Option<(i8, i8)> {
        match &*self.symmetry {
            "symmetric" => Some((1, 1)),
            "skew-symmetric" => Some((-1, -1)),
            "hermitian" => Some((1, -1)),
            _ => None,
        }
    }

    /// An empty matrix of the kind that a file's first line declares.
    fn from_banner(words: &[&str]) -> Result<Self> {
        let banner: String = words.join(" ").to_lowercase();
        let words: Vec<&str> = banner.split(' ').collect();
        let ["%%matrixmarket", "matrix", format, field, symmetry] = words[..] else {
            return Err("expected `%%MatrixMarket matrix FORMAT FIELD SYMMETRY`".into());
        };
        let known: [(&str, &[&str]); 3] = [
            (format, &["coordinate", "array"]),
            (field, &["real", "double", "complex", "integer", "unsigned-integer", "pattern"]),
            (symmetry, &["general", "symmetric", "skew-symmetric", "hermitian"]),
        ];
        if let Some((word, allowed)) = known.iter().find(|(word, allowed)| !allowed.contains(word))
        {
            return Err(format!("`{word}` is not supported, only {}", allowed.join(", ")).into());
        }
        let field: Field = match field {
            "pattern" if format == "array" => return Err("an array cannot be a pattern".into()),
            "pattern" => Field::Pattern,
            "complex" => Field::Complex,
            "real" | "double" => Field::Real,
            _ => Field::Integer,
        };
        Ok(Self {
            rows: 0,
            columns: 0,
            field,
            symmetry: symmetry.into(),
            stored: 0,
            places: Vec::new(),
            values: Vec::new(),
            lines: Vec::new(),
            is_array: format == "array",
        })
    }

    fn read_size(&mut self, words: &[&str]) -> Result<()> {
        let size: Option<Vec<u32>> = words.iter().map(|word| word.parse().ok()).collect();
        let (rows, columns, declared) = match (size.as_deref(), self.is_array) {
            (Some(&[rows, columns, count]), false) => (rows, columns, Some(count)),
            (Some(&[rows, columns]), true) => (rows, columns, None),
            (_, is_array) => {
                let what = if is_array { "rows and columns" } else { "rows, columns and entries" };
                return Err(format!("expected the {what}, each a whole number below 2^32").into());
            }
        };
        let symmetry: &str = &self.symmetry;
        if symmetry != "general" && rows != columns {
            return Err(
                format!("a {symmetry} matrix must be square, not {rows} x {columns}").into()
            );
        }
        if rows > MAX_ROWS {
            return Err(format!("{rows} rows are more than the {MAX_ROWS} that this takes").into());
        }
        let (all, diagonal) = (u64::from(rows) * u64::from(columns), u64::from(rows));
        self.stored = match (declared, symmetry) {
            (Some(count), _) => count.into(),
            (None, "general") => all,
            (None, "skew-symmetric") => (all - diagonal) / 2,
            (None, _) => (all + diagonal) / 2,
        };
        (self.rows, self.columns) = (rows, columns);
        Ok(())
    }

    /// The places of an array's values: down each column in turn. If it is mirrored they start at
    /// the diagonal, or below the zeros that a skew-symmetric matrix has there.
    fn array_places(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (rows, is_mirrored) = (self.rows, self.mirror().is_some());
        let below = u32::from(self.symmetry == "skew-symmetric");
        (0..self.columns).flat_map(move |column| {
            let first: u32 = if is_mirrored { column + below } else { 0 };
            (first..rows).map(move |row| (row, column))
        })
    }

    /// Adds the entry on a line, which gives its own place unless the matrix is an array.
    fn read_entry(&mut self, line: usize, words: &[&str], place: Option<(u32, u32)>) -> Result<()> {
        let indices: usize = if place.is_some() { 0 } else { 2 };
        let width: usize = indices + self.field.width();
        if words.len() != width {
            let fields: &str = if width == 1 { "field" } else { "fields" };
            return Err(format!("expected {width} {fields}, found {}", words.len()).into());
        }
        let (row, column) = match place {
            Some(place) => place,
            None => (index("row", words[0], self.rows)?, index("column", words[1], self.columns)?),
        };
        let value: Value = self.field.parse(&words[indices..])?;
        match (&*self.symmetry, row == column) {
            ("hermitian", true) if value.imaginary != 0.0 => {
                return Err("a hermitian matrix's diagonal must be real".into());
            }
            ("skew-symmetric", false) if value.integer == i128::MIN => {
                return Err("the value's negative does not fit in a 128-bit integer".into());
            }
            _ => {}
        }
        if !self.is_array || value != Value::default() {
            self.places.push((row, column));
            self.values.push(value);
            self.lines.push(line);
        }
        Ok(())
    }
}

fn index(what: &str, text: &str, limit: u32) -> Result<u32> {
    match text.parse::<u32>() {
        Ok(index) if (1..=limit).contains(&index) => Ok(index - 1),
        _ => Err(format!("the {what} is `{text}`, not a whole number from 1 to {limit}").into()),
    }
}

pub fn parse(text: &str) -> Result<Matrix> {
    let on = |line: usize| move |cause| format!("line {line}: {cause}");
    let mut lines = words(text);
    let (line, banner) = lines.next().ok_or("the file is empty")?;
    let mut matrix = Matrix::from_banner(&banner).map_err(on(line))?;

    let mut lines = lines.filter(|(_, words)| !words[0].starts_with('%'));
    let (size_line, size) =
        lines.next().ok_or("the file ends before the line that gives its size")?;
    matrix.read_size(&size).map_err(on(size_line))?;

    let count: u64 = matrix.stored;
    let mut array_places = matrix.is_array.then(|| matrix.array_places());
    for found in 0..count {
        let (line, words) = lines.next().ok_or_else(|| {
            format!(
                "line {size_line}: {count} entries are declared, but the file ends after {found}"
            )
        })?;
        let place: Option<(u32, u32)> = array_places.as_mut().and_then(Iterator::next);
        matrix.read_entry(line, &words, place).map_err(on(line))?;
    }
    if let Some((line, _)) = lines.next() {
        return Err(format!(
            "line {line}: more than the {count} entries that line {size_line} declares"
        )
        .into());
    }
    Ok(matrix)
}
