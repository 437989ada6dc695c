//! `splats` and `join`.

use super::{resaved, run, run_in};

const CLOUD: &str = "v -1 0 0\nv 1 0 0\nv 0 0.5 0\nv 0 -0.5 0\nv 0 0 0\n";

#[test]
fn splats_draws_points_that_have_no_faces() {
    let dir = tempfile::tempdir().unwrap();
    let output = run_in(dir.path(), "splats", CLOUD, &[]).unwrap();
    assert!(output.starts_with("splats: 5, which touch "), "{output}");
    assert!(output.contains("time a frame: "), "{output}");

    let file = std::io::Cursor::new(std::fs::read(dir.path().join("splats.png")).unwrap());
    let mut pixels = vec![0; 384 * 384 * 3];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    // The last point is in the middle. Each channel is 0.6 of a shade of 0.6, and the pixel's centre
    // is 0.71 from that of a splat of radius 7.5: 255 * 0.36 * (1 - 0.5 / 56.25) is 90.98.
    let at = |x: usize, y: usize| &pixels[(y * 384 + x) * 3..][..3];
    assert_eq!([at(192, 192), at(192, 172), at(0, 0)], [[90; 3], [0; 3], [0; 3]]);
}

#[test]
fn splats_names_the_line_and_the_cause() {
    for (file, message) in [
        ("# nothing\n", "there is no vertex: expected lines such as `v 0 1 0.5`"),
        ("v 0 0 0\nv 1 inf 0\n", "line 2: the coordinate `inf` is not a finite number"),
    ] {
        assert_eq!(run("splats", file, &[]), Err(format!("error: file: {message}")));
    }
}

const PEOPLE: &str = "name,city\nAda,Troy\nBo,Lima\nCy,Troy\nDi,\nEd,Oslo\n";
const PARKS: &str = "city,park\nTroy,North\n,Nowhere\nLima,\"Sun, Moon\"\nTroy,South\nRome,Old\n";

fn join(left: impl AsRef<[u8]>, right: &str, column: &str) -> Result<String, String> {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("right"), right).unwrap();
    run_in(dir.path(), "join", left, &["right", column])
}

#[test]
fn join_pairs_repeated_keys_on_both_sides() {
    let expected = "name,city,park\nAda,Troy,North\nAda,Troy,South\nBo,Lima,\"Sun, Moon\"\n\
        Cy,Troy,North\nCy,Troy,South\n";
    let retyped = [
        PEOPLE.replace(',', ";"),
        PEOPLE.replace(',', " \t"),
        PEOPLE.replace('\n', ",,\n,,,\n"),
        format!("Who lives where\n\n{PEOPLE}"),
    ];
    for file in resaved(PEOPLE).into_iter().chain(retyped.map(String::into_bytes)) {
        assert_eq!(join(file, PARKS, "CITY").unwrap(), expected);
    }
    assert_eq!(join(PEOPLE, "city,park\n", "city").unwrap(), "name,city,park\n");
    assert_eq!(join("city\n", PARKS, "city").unwrap(), "city,park\n");
}

#[test]
fn join_names_the_file_the_line_and_the_cause() {
    for (old, new, message) in [
        ("city", "town", "line 1: expected a header with a column named `city`"),
        ("park", "City", "line 1: the header has more than one `city`"),
        ("Rome,Old", "Rome,Old,Big", "line 6: found 3 fields, but the header has 2"),
        ("Rome,Old", "Rome,\"Old", "line 6: a quote opens here and is not closed"),
        (
            "South\nRome,Old",
            "\"South\nRome,Old\"",
            "line 5: a quote opens here and runs on over the following rows",
        ),
    ] {
        let result = join(PEOPLE, &PARKS.replace(old, new), "city");
        assert_eq!(result, Err(format!("error: right: {message}")));
    }
    let same: String = format!("k\n{}", "a\n".repeat(4000));
    let error = join(&same, &same, "k").unwrap_err();
    assert!(error.ends_with("the join has 16000000 rows, but the limit is 10000000"), "{error}");
}
