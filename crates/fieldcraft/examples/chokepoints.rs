//! Finds the chokepoints of a map held in an array.

use fieldcraft::Grid;

const MAP: [&[u8; 31]; 9] = [
    b"..........#.........#..........",
    b"..........#....................",
    b"..........#.........#..........",
    b"..........#.........#..........",
    b"..........#.........#..........",
    b"..........#.........#..........",
    b"....................#..........",
    b"....................#..........",
    b"..........#.........#..........",
];

fn main() {
    let passable = Grid::from_fn(31, 9, |cell| MAP[cell.y as usize][cell.x as usize] == b'.');
    for door in fieldcraft::terrain::analyze(&passable).chokepoints() {
        let [one, other] = door.places;
        println!("{} cells wide at {}, between places {one} and {other}", door.width, door.centre);
    }
}
