//! A table of places, with a header that names a latitude and one other column.

use csv::StringRecord;

use super::Result;
use super::table::{self, RUNS_ON, Record, columns};

const LATITUDE: &[&str] = &["latitude", "lat"];
pub const LONGITUDE: &[&str] = &["longitude", "lon", "lng", "long"];
pub const STATE: &[&str] = &["state"];

pub struct Located<T> {
    pub latitude: f64,
    /// From the other column that was asked for.
    pub other: T,
    /// The row's remaining fields, but for a longitude.
    pub label: String,
}

/// Degrees within `limit` of zero. None has thousands, so a comma can only be a decimal one.
pub fn degrees(what: &str, text: &str, limit: f64) -> Result<f64> {
    match text.replace(',', ".").replace('\u{2212}', "-").parse::<f64>() {
        Ok(value) if value.abs() <= limit => Ok(value),
        _ => Err(format!("the {what} is `{text}`, not a number from -{limit} to {limit}").into()),
    }
}

/// `names` are those that the other column may have, and `read` takes its fields.
pub fn parse_with<T>(
    text: &str,
    names: &[&str],
    read: fn(&str) -> Result<T>,
) -> Result<Vec<Located<T>>> {
    let name: &str = names[0];
    let (delimiter, records) = table::from_header(text, |record| {
        !columns(record, LATITUDE).is_empty() && !columns(record, names).is_empty()
    })?
    .ok_or(format!("line 1: expected a header with columns named `latitude` and `{name}`"))?;
    let (line, header) = &records[0];
    let (&[latitude], &[other]) = (&columns(header, LATITUDE)[..], &columns(header, names)[..])
    else {
        return Err(format!("line {line}: the header has more than one latitude or {name}").into());
    };
    check_no_row_is_quoted(&records, delimiter, latitude)?;
    let longitudes: Vec<usize> = columns(header, LONGITUDE);
    let place = |(line, row): &Record| -> Result<Located<T>> {
        let row: StringRecord = row.iter().map(str::trim).collect();
        Ok(place(header, &row, [latitude, other], &longitudes, read)
            .map_err(|cause| format!("line {line}: {cause}"))?)
    };
    records[1..].iter().map(place).collect()
}

/// An error if two stray quotes have joined rows into one record. That is well-formed CSV, so the
/// sign is that more than one of its lines would be a row: wide enough, and with a latitude.
fn check_no_row_is_quoted(records: &[Record], delimiter: char, latitude: usize) -> Result<()> {
    let width: usize = records[0].1.len();
    // A header alone may have taken in every row, and then its width says nothing.
    let narrowest: usize =
        records[1..].iter().map(|(_, row)| row.len().min(width)).min().unwrap_or(0);
    let is_row = |fields: &[&str], quoted: usize| {
        // A delimiter that was meant to be quoted moves the columns after it to the right.
        let moved: usize = if quoted < latitude { fields.len().saturating_sub(width) } else { 0 };
        let is_latitude =
            |i: usize| fields.get(i).is_some_and(|text| degrees("", text.trim(), 90.0).is_ok());
        fields.len() >= narrowest && (is_latitude(latitude) || is_latitude(latitude + moved))
    };
    for (at, (line, record)) in records.iter().enumerate() {
        let own_rows: usize = if at == 0 { 0 } else { 1 };
        let mut line: usize = *line;
        for field in (0..record.len()).filter(|&field| record[field].contains('\n')) {
            let rows: Vec<Vec<&str>> = table::unquoted(record, field, delimiter);
            if rows.iter().filter(|row| is_row(row, field)).count() > own_rows {
                return Err(format!("line {line}: {RUNS_ON}").into());
            }
            line += rows.len() - 1;
        }
    }
    Ok(())
}

fn place<T>(
    header: &StringRecord,
    row: &StringRecord,
    [latitude, other]: [usize; 2],
    longitudes: &[usize],
    read: fn(&str) -> Result<T>,
) -> Result<Located<T>> {
    // Spreadsheets add and drop empty fields at the end of a row.
    if row.len() <= latitude.max(other)
        || row.iter().skip(header.len()).any(|field| !field.is_empty())
    {
        return Err(
            format!("found {} fields, but the header has {}", row.len(), header.len()).into()
        );
    }
    let others = row.iter().enumerate().filter(|&(i, field)| {
        i != latitude && i != other && !longitudes.contains(&i) && !field.is_empty()
    });
    Ok(Located {
        latitude: degrees("latitude", &row[latitude], 90.0)?,
        other: read(&row[other])?,
        label: others
            .map(|(_, field)| field.replace('\n', " "))
            .collect::<Vec<String>>()
            .join(", "),
    })
}
