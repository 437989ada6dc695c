//! A whole frame of the `splats` example: what it asks of the runtime, and its replay as a graph.

#[path = "../../examples/splats/renderer.rs"]
mod renderer;
#[path = "../../examples/splats/scene.rs"]
mod scene;

use hipthrust::Policy;
use renderer::Renderer;
use scene::{Camera, Point};

use crate::support::graph::{Graph, capturable};
use crate::support::*;

/// Enough that their touches take several tiles of a sort.
fn cloud() -> Vec<Point> {
    let mut rng = rng();
    scene::centred(&Vec::from_iter((0..1500).map(|_| [rng.f32(), rng.f32(), rng.f32()])))
}

#[test]
fn a_warm_frame_neither_waits_nor_allocates() {
    if !in_own_process(&[]) {
        return;
    }
    let (q, points) = (Policy::auto().unwrap().nosync(), cloud());
    let mut renderer = Renderer::new(&q, &points, &scene::orbit(3, points.len())).unwrap();
    renderer.draw(&q).unwrap();
    assert_eq!(waits_and_allocations(|| renderer.draw(&q).unwrap()), (0, 0));
}

#[test]
fn a_captured_frame_follows_its_count() {
    let (Some((home, q)), points) = (capturable(), cloud()) else { return };
    // Splats of three sizes touch very different numbers of tiles.
    let cameras: Vec<Camera> = (scene::orbit(3, 1).into_iter().zip([3.0, 9.0, 0.6]))
        .map(|(camera, radius)| Camera { radius, ..camera })
        .collect();
    let mut renderer = Renderer::new(&q, &points, &cameras).unwrap();
    renderer.draw(&q).unwrap();
    let graph = Graph::capture(&q, || renderer.draw(&q).unwrap());

    let mut counts: Vec<u32> = vec![renderer.len.get(0).unwrap()];
    for camera in &cameras[1..] {
        // SAFETY: the renderer is left alone until the stream has been waited for.
        unsafe { graph.replay() };
        home.synchronize().unwrap();
        assert!(renderer.picture.to_vec().unwrap() == scene::draw_on_host(&points, camera));
        counts.push(renderer.len.get(0).unwrap());
    }
    assert!(counts[2] < counts[0] && counts[0] < counts[1], "{counts:?}");
}
