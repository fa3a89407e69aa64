//! What a grid costs to make, keep and edit.

use crate::{
    Result,
    maps::{random_cell, rooms, toggled},
    report::{figure, print_table, progress, timed},
};
use wayline::Tables;

const EDITS: u32 = 200;

pub fn run() -> Result {
    let sides = [256, 512, 1024, 4096];
    let mut rows = Vec::new();
    let mut rng = fastrand::Rng::with_seed(1);
    for side in progress(sides.len()).wrap_iter(sides.into_iter()) {
        let (grid, making) = timed(|| rooms(side));
        let mut grid = grid?;
        let cells = f64::from(side * side);
        let ((), tables) = timed(|| grid.optimize());
        let with_tables = grid.memory_used() as f64;
        let (edited, editing) = timed(|| {
            (0..EDITS)
                .map(|_| random_cell(&mut rng, (side, side).into()))
                .try_for_each(|cell| grid.set(cell, toggled(&grid, cell)))
        });
        edited?;
        grid.set_tables(Tables::Off);
        let figures = [
            making * 1e3,
            tables * 1e3,
            editing * 1e6 / f64::from(EDITS),
            with_tables / 1e6,
            with_tables / cells,
            grid.memory_used() as f64 / cells,
        ];
        rows.push([format!("{side}²")].into_iter().chain(figures.map(figure)).collect());
    }
    print_table(&["Size", "Grid, ms", "Tables, ms", "One edit, µs", "MB", "Bytes a cell", "With tables off"], &rows);
    Ok(())
}
