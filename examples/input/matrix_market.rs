//! Matrix Market's coordinate format, as <https://math.nist.gov/MatrixMarket/formats.html> has it.
//!
//! The crates made for the format report no line, or mirror a symmetric
//! matrix on the host.

use super::{Result, words};

pub struct Matrix {
    pub rows: u32,
    pub columns: u32,
    /// As the file has it, such as `general` or `symmetric`.
    pub symmetry: String,
    /// Row and column, from 0.
    pub places: Vec<(u32, u32)>,
    pub values: Vec<f64>,
}

impl Matrix {
    /// What an entry is multiplied by to give the one across the diagonal, if the file leaves that
    /// out.
    pub fn mirror(&self) -> Option<f64> {
        match &*self.symmetry {
            "symmetric" => Some(1.0),
            "skew-symmetric" => Some(-1.0),
            _ => None,
        }
    }
}

pub fn parse(text: &str) -> Result<Matrix> {
    let mut lines = words(text);
    let (line, banner) = lines.next().ok_or("the file is empty")?;
    let banner: String = banner.join(" ").to_lowercase();
    let words: Vec<&str> = banner.split(' ').collect();
    let ["%%matrixmarket", "matrix", format, field, symmetry] = words[..] else {
        return Err(format!(
            "line {line}: expected `%%MatrixMarket matrix coordinate FIELD SYMMETRY`"
        )
        .into());
    };
    let known: [(&str, &[&str]); 3] = [
        (format, &["coordinate"]),
        (field, &["real", "double", "integer", "pattern"]),
        (symmetry, &["general", "symmetric", "skew-symmetric"]),
    ];
    if let Some((word, allowed)) = known.iter().find(|(word, allowed)| !allowed.contains(word)) {
        return Err(
            format!("line {line}: `{word}` is not supported, only {}", allowed.join(", ")).into()
        );
    }

    let mut lines = lines.filter(|(_, fields)| !fields[0].starts_with('%'));
    let (line, size) = lines.next().ok_or("the file ends before the line that gives its size")?;
    let size: Option<Vec<u32>> = size.iter().map(|field| field.parse().ok()).collect();
    let Some(&[rows, columns, count]) = size.as_deref() else {
        return Err(format!(
            "line {line}: expected the rows, columns and entries, each a whole number below 2^32"
        )
        .into());
    };
    if symmetry != "general" && rows != columns {
        return Err(format!(
            "line {line}: a {symmetry} matrix must be square, not {rows} x {columns}"
        )
        .into());
    }

    let mut matrix =
        Matrix { rows, columns, symmetry: symmetry.into(), places: Vec::new(), values: Vec::new() };
    let (width, size_line) = (if field == "pattern" { 2 } else { 3 }, line);
    for (line, fields) in lines {
        if fields.len() != width {
            return Err(
                format!("line {line}: expected {width} fields, found {}", fields.len()).into()
            );
        }
        if matrix.places.len() == count as usize {
            return Err(format!(
                "line {line}: more than the {count} entries that line {size_line} declares"
            )
            .into());
        }
        let index = |what: &str, text: &str, limit: u32| match text.parse::<u32>() {
            Ok(index) if (1..=limit).contains(&index) => Ok(index - 1),
            _ => Err(format!(
                "line {line}: the {what} is `{text}`, not a whole number from 1 to {limit}"
            )),
        };
        matrix.places.push((index("row", fields[0], rows)?, index("column", fields[1], columns)?));
        // Fortran writes an exponent with a D.
        let value: &str = fields.get(2).unwrap_or(&"1");
        let parsed = value.replace(['d', 'D'], "e").parse::<f64>();
        matrix
            .values
            .push(parsed.map_err(|_| format!("line {line}: the value `{value}` is not a number"))?);
    }
    if matrix.places.len() < count as usize {
        let found: usize = matrix.places.len();
        return Err(format!(
            "line {size_line}: {count} entries are declared, but the file ends after {found}"
        )
        .into());
    }
    Ok(matrix)
}
