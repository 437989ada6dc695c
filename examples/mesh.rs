//! Welds a mesh's vertices, puts them in Morton order, and finds its edges.
//!
//! Corners at the same place become one vertex, whatever the file numbers them. A closed surface
//! with no handles then has V - E + F = 2.

mod input;

use std::collections::BTreeMap;
use std::io::Write;
use std::process::ExitCode;

use hipthrust::{DeviceVec, Map, Policy, Zip, device, device_fn};
use input::obj::{self, Mesh};

type Point = [f32; 3];
type Bounds = (Point, Point);
/// A point after its Morton code, so that sorting keeps near points near.
type Vertex = (u32, Point);
type Edge = (u32, u32);

const EMPTY: Bounds = ([f32::MAX; 3], [f32::MIN; 3]);

#[device]
fn enclose(a: &Bounds, b: &Bounds) -> Bounds {
    let (mut low, mut high) = *a;
    for axis in 0..3 {
        low[axis] = low[axis].min(b.0[axis]);
        high[axis] = high[axis].max(b.1[axis]);
    }
    (low, high)
}

/// Interleaves 10 bits of each coordinate.
#[device]
fn vertex(point: &Point, bounds: &Bounds) -> Vertex {
    let mut code: u32 = 0;
    for (axis, coordinate) in point.iter().enumerate() {
        let share: f32 = (coordinate - bounds.0[axis]) / (bounds.1[axis] - bounds.0[axis]);
        let cell: u32 = ((share * 1024.0) as u32).min(1023);
        for bit in 0..10 {
            code |= (cell >> bit & 1) << (3 * bit + axis);
        }
    }
    (code, *point)
}

/// The vertices in order, and the edges with the number of faces on each.
type Welded = (Vec<Vertex>, Vec<(Edge, u32)>);

fn on_device(p: &Policy, mesh: &Mesh) -> input::Result<Welded> {
    let len: usize = mesh.corners.len();
    let mut corners = DeviceVec::filled(p, [0.0; 3], len)?;
    hipthrust::gather(p, &mesh.corners, &mesh.points, &mut corners)?;
    let boxes = Map(&corners, device_fn!(|point: &Point| (*point, *point)));
    let bounds: Bounds =
        hipthrust::reduce(p, boxes, EMPTY, device_fn!(|a: &Bounds, b: &Bounds| enclose(a, b)))?;

    let coded = Map(&corners, device_fn!([bounds: Bounds] |point: &Point| vertex(point, &bounds)));
    let mut vertices = DeviceVec::filled(p, Vertex::default(), len)?;
    hipthrust::sort(p, (coded, &mut vertices))?;
    let count: usize = hipthrust::unique(p, &mut vertices)?;
    vertices.truncate(count);

    let (mut starts, mut ends) =
        (DeviceVec::filled(p, 0u32, len)?, DeviceVec::filled(p, 0u32, len)?);
    hipthrust::lower_bound(p, &vertices, coded, &mut starts)?;
    hipthrust::gather(p, &mesh.next, &starts, &mut ends)?;
    let sides = Map(Zip((&starts, &ends)), device_fn!(|&(a, b): &Edge| (a.min(b), a.max(b))));
    let mut edges = DeviceVec::filled(p, (0, 0), len)?;
    let count: usize =
        hipthrust::copy_if(p, sides, &mut edges, device_fn!(|(a, b): &Edge| a != b))?;
    edges.truncate(count);
    hipthrust::sort(p, &mut edges)?;
    let mut faces = DeviceVec::filled(p, 0u32, count)?;
    let count: usize = hipthrust::run_length_encode(p, &mut edges, &mut faces)?;
    let edges = edges.slice(..count).to_vec()?.into_iter().zip(faces.to_vec()?);
    Ok((vertices.to_vec()?, edges.collect()))
}

fn on_host(mesh: &Mesh) -> Welded {
    let corners = mesh.corners.iter().map(|&point| mesh.points[point]);
    let bounds: Bounds =
        corners.clone().fold(EMPTY, |bounds, point| enclose(&bounds, &(point, point)));
    let coded: Vec<Vertex> = corners.map(|point| vertex(&point, &bounds)).collect();
    let mut vertices: Vec<Vertex> = coded.clone();
    vertices.sort_by(|a, b| a.partial_cmp(b).expect("coordinates are finite"));
    vertices.dedup();
    let number = |corner: usize| vertices.partition_point(|other| *other < coded[corner]) as u32;
    let mut edges: BTreeMap<Edge, u32> = BTreeMap::new();
    for (corner, &next) in mesh.next.iter().enumerate() {
        let (a, b) = (number(corner), number(next));
        if a != b {
            *edges.entry((a.min(b), a.max(b))).or_default() += 1;
        }
    }
    (vertices, edges.into_iter().collect())
}

fn run([path]: [String; 1]) -> input::Result<Vec<u8>> {
    let mesh: Mesh = input::parse_file(&path, obj::parse)?;
    let p = Policy::auto()?;
    eprintln!("device: {p}");
    let welded: Welded = on_device(&p, &mesh)?;
    input::agree(welded == on_host(&mesh))?;

    let (vertices, edges) = welded;
    let mut out: Vec<u8> = Vec::new();
    writeln!(out, "vertices: {}, from {} in the file", vertices.len(), mesh.points.len())?;
    writeln!(
        out,
        "edges: {}, of which {} are on a border",
        edges.len(),
        edges.iter().filter(|edge| edge.1 == 1).count()
    )?;
    writeln!(out, "faces: {}", mesh.faces)?;
    writeln!(out, "V - E + F: {}", (vertices.len() + mesh.faces) as i64 - edges.len() as i64)?;
    writeln!(out, "first in Morton order: {:?}", vertices[0].1)?;
    Ok(out)
}

fn main() -> ExitCode {
    input::main("mesh FILE.obj", run)
}
