//! What it costs to copy a crowd and its grid, which is most of a snapshot.

use crate::{
    Result,
    armies::{Way, send_armies, tick},
    report::{figure, print_table, quantile, timed},
};
use wayline::GridState;

const TICKS: usize = 400;

fn measure(count: usize, way: Way) -> Result<Vec<String>> {
    let (mut grid, mut crowd, _) = send_armies(count, way)?;
    let (mut ticks, mut copies, mut checksums) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..TICKS {
        // The copy lives through the tick, which must then copy what it changes of the memory that they share.
        let (_copy, seconds) = timed(|| (GridState::of(&grid), crowd.clone()));
        copies.push(seconds * 1e3);
        checksums.push(timed(|| std::hint::black_box((grid.checksum(), crowd.checksum()))).1 * 1e3);
        ticks.push(tick(&mut crowd, &mut grid));
    }
    let medians = [ticks, copies, checksums].map(|times| figure(quantile(&times, 0.5)));
    Ok([format!("{count}, {way:?}")].into_iter().chain(medians).collect())
}

pub fn run() -> Result {
    let cases = [1000, 10_000].into_iter().flat_map(|count| [(count, Way::Solid), (count, Way::Steering)]);
    let rows = cases.map(|(count, way)| measure(count, way)).collect::<Result<Vec<_>>>()?;
    print_table(&["Units", "A tick, ms", "A copy", "A checksum"], &rows);
    Ok(())
}
