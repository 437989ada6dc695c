//! A table of places, with a header that names a latitude and one other column.

use super::{Result, records};

const LATITUDE: &[&str] = &["latitude", "lat"];
pub const LONGITUDE: &[&str] = &["longitude", "lon", "lng", "long"];
pub const STATE: &[&str] = &["state"];

/// How far down the header may be, below a title or notes.
const MAX_TITLE_LINES: usize = 20;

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

fn columns(header: &csv::StringRecord, names: &[&str]) -> Vec<usize> {
    let is_named = |i: &usize| names.contains(&header[*i].to_lowercase().as_str());
    (0..header.len()).filter(is_named).collect()
}

/// `names` are those that the other column may have, and `read` takes its fields.
pub fn parse_with<T>(
    text: &str,
    names: &[&str],
    read: fn(&str) -> Result<T>,
) -> Result<Vec<Located<T>>> {
    let name: &str = names[0];
    for delimiter in *b",;\t|" {
        let records = records(text, delimiter)?;
        for (at, (line, header)) in records.iter().enumerate().take(MAX_TITLE_LINES) {
            match (&columns(header, LATITUDE)[..], &columns(header, names)[..]) {
                ([], _) | (_, []) => {}
                (&[latitude], &[other]) => {
                    let longitudes: Vec<usize> = columns(header, LONGITUDE);
                    let place = |(line, row): &(usize, csv::StringRecord)| -> Result<Located<T>> {
                        Ok(place(header, row, [latitude, other], &longitudes, read)
                            .map_err(|cause| format!("line {line}: {cause}"))?)
                    };
                    return records[at + 1..].iter().map(place).collect();
                }
                _ => {
                    return Err(format!(
                        "line {line}: the header has more than one latitude or {name}"
                    )
                    .into());
                }
            }
        }
    }
    Err(format!("line 1: expected a header with columns named `latitude` and `{name}`").into())
}

fn place<T>(
    header: &csv::StringRecord,
    row: &csv::StringRecord,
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
    if row.iter().any(|field| {
        field.matches('\n').count() > 1
            && field.matches([',', ';', '\t', '|']).count() >= header.len()
    }) {
        return Err("a quote opens here and runs on over the following rows".into());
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
