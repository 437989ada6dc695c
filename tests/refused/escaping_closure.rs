use hipthrust::device_fn;

fn main() {
    device_fn!(|rows: &[[u8; 2]; 2]| rows.iter().flat_map(|row| (0..2).map(|i| row[i])).count());
    //~ E0373...`move`
}
