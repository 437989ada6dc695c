//! The vertices and faces of a Wavefront OBJ file. Every other statement is skipped.
//!
//! The crates made for the format report no line.

use super::{Result, words};

pub struct Mesh {
    pub points: Vec<[f32; 3]>,
    /// For each corner of each face, its point.
    pub corners: Vec<usize>,
    /// For each corner, the next one round its face.
    pub next: Vec<usize>,
    pub faces: usize,
}

/// A mesh with at least one face.
pub fn parse(text: &str) -> Result<Mesh> {
    let mesh: Option<Mesh> = Some(read(text)?).filter(|mesh| mesh.faces > 0);
    Ok(mesh.ok_or("there is no face: expected lines such as `f 1 2 3`")?)
}

/// At least one point. There need be no faces.
pub fn parse_points(text: &str) -> Result<Vec<[f32; 3]>> {
    let points: Option<Vec<[f32; 3]>> = Some(read(text)?.points).filter(|all| !all.is_empty());
    Ok(points.ok_or("there is no vertex: expected lines such as `v 0 1 0.5`")?)
}

fn read(text: &str) -> Result<Mesh> {
    let mut mesh = Mesh { points: Vec::new(), corners: Vec::new(), next: Vec::new(), faces: 0 };
    // The line that names the highest vertex, which may come later in the file.
    let mut highest: (usize, usize) = (0, 0);
    let mut statement: Vec<&str> = Vec::new();
    for (line, fields) in words(text) {
        statement.extend(fields.into_iter().take_while(|field| !field.starts_with('#')));
        if statement.pop_if(|last| *last == "\\").is_some() {
            continue;
        }
        let statement: Vec<&str> = std::mem::take(&mut statement);
        let Some((keyword, fields)) = statement.split_first() else { continue };
        let keyword: String = keyword.to_lowercase();
        if matches!(&*keyword, "v" | "f") && fields.len() < 3 {
            return Err(format!(
                "line {line}: `{keyword}` needs 3 numbers, but has {}",
                fields.len()
            )
            .into());
        }
        if keyword == "v" {
            let number = |field: &str| match field.parse::<f32>() {
                Ok(number) if number.is_finite() => Ok(number),
                _ => Err(format!("line {line}: the coordinate `{field}` is not a finite number")),
            };
            mesh.points.push([number(fields[0])?, number(fields[1])?, number(fields[2])?]);
        } else if keyword == "f" {
            let first: usize = mesh.corners.len();
            for (i, field) in fields.iter().enumerate() {
                // A negative number counts back from the last vertex so far.
                let point: Option<usize> =
                    match field.split('/').next().and_then(|text| text.parse::<isize>().ok()) {
                        Some(number @ 1..) => Some(number as usize - 1),
                        Some(number @ ..=-1) => mesh.points.len().checked_add_signed(number),
                        _ => None,
                    };
                let point: usize =
                    point.ok_or(format!("line {line}: `{field}` is not the number of a vertex"))?;
                highest = highest.max((point + 1, line));
                mesh.corners.push(point);
                mesh.next.push(first + (i + 1) % fields.len());
            }
            mesh.faces += 1;
        } else if keyword.starts_with(['v', 'f']) && keyword.contains([',', ';']) {
            return Err(format!("line {line}: `{keyword}` must be separated by spaces").into());
        }
    }
    match highest {
        _ if !statement.is_empty() => Err("the file ends with a `\\`".into()),
        (number, line) if number > mesh.points.len() => {
            Err(format!("line {line}: there is no vertex {number}, only {}", mesh.points.len())
                .into())
        }
        _ => Ok(mesh),
    }
}
