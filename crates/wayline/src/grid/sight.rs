use super::Grid;
use crate::{
    Terrain,
    space::{Cell, Segment, Touch},
};
use glam::UVec2;

impl Grid {
    /// Whether the straight line between two cells' centres crosses no closed door and no cell that `is_opaque`, such
    /// as `Terrain::is_wall`. It is the same both ways, and false off the grid.
    ///
    /// The two cells themselves do not count. The line may graze a corner, but not slip between two.
    pub fn line_of_sight(
        &self,
        from: impl Into<UVec2>,
        to: impl Into<UVec2>,
        is_opaque: impl Fn(Terrain) -> bool,
    ) -> bool {
        let lattice = self.lattice();
        let Some((from, to)) = lattice.cell(from.into()).zip(lattice.cell(to.into())) else { return false };
        let hides = |cell: Cell| is_opaque(self.terrain[lattice.index(cell)]) || self.fixtures.door(cell).is_some();
        let mut met = Segment::new(lattice, from, to).cells(lattice).filter_map(|(cell, touch)| Some((cell?, touch)));
        let mut grazed = None;
        !met.any(|(cell, touch)| match touch {
            _ if cell == from || cell == to || touch == Touch::Near || !hides(cell) => false,
            Touch::Crosses => true,
            _ => grazed.replace((cell, touch)).is_some_and(|(other, side)| {
                let gap = lattice.tiling.span_squared(lattice.axes(cell) - lattice.axes(other));
                side != touch && gap <= 2
            }),
        })
    }
}
