use super::Grid;
use crate::{
    Overlay, Terrain, TerrainKind,
    limits::MAX_SIGHT,
    space::{Cell, Segment, Sides, Touch},
};
use glam::{IVec2, UVec2};

impl Grid {
    /// Whether the straight line between the centres of `from` and `to` is clear. It is blocked by a closed door, by an
    /// [`Edge`](crate::Edge) that would stop a step, and by a cell for which `is_opaque` is true. For `is_opaque` you
    /// can pass `Terrain::is_wall`.
    ///
    /// The cells `from` and `to` themselves do not block the line. The line may graze the corner of one opaque cell,
    /// but may not pass between two that touch at a corner, or touch an edge. The result is false if either cell is off
    /// the grid. It is the same in both directions, except over a one-way edge.
    pub fn line_of_sight(
        &self,
        from: impl Into<UVec2>,
        to: impl Into<UVec2>,
        is_opaque: impl Fn(Terrain) -> bool,
    ) -> bool {
        let lattice = self.lattice();
        let Some((from, to)) = self.existing(from.into()).zip(self.existing(to.into())) else { return false };
        let hides = |cell: Cell| {
            !self.surface.has(cell)
                || is_opaque(self.surface.terrain.get(cell))
                || self.fixtures.doors.on(cell).is_some()
        };
        let line = Segment::new(lattice, from, to);
        let is_fenced = |cell: Cell| {
            from != to
                && self.may_have_fences()
                && line.is_stopped_by(lattice.axes(cell), self.sides_of(cell).or(Sides::walled(self.shut_sides(cell))))
        };
        let mut met = line.cells(lattice).filter_map(|(cell, touch)| Some((cell?, touch)));
        let mut grazed = None;
        !met.any(|(cell, touch)| match touch {
            Touch::Near => false,
            _ if is_fenced(cell) => true,
            _ if cell == from || cell == to || !hides(cell) => false,
            Touch::Crosses => true,
            _ => grazed.replace((cell, touch)).is_some_and(|(other, side)| {
                let gap = lattice.tiling.span_squared(lattice.axes(cell) - lattice.axes(other));
                side != touch && gap <= 2
            }),
        })
    }

    /// Like [`Grid::line_of_sight`], where every wall except water is opaque.
    pub fn sees(&self, from: impl Into<UVec2>, to: impl Into<UVec2>) -> bool {
        self.line_of_sight(from, to, |terrain| terrain.is_wall() && terrain.kind() != TerrainKind::WATER)
    }

    /// The cells to [reveal](Grid::reveal) for a viewer on the cell `eye`: those within `range` cells that it sees, and
    /// that are hidden or out of date under the fog of `overlay`. Walls other than water hide what is behind them.
    pub fn discoveries(&self, overlay: Overlay, eye: impl Into<UVec2>, range: f32) -> impl Iterator<Item = UVec2> {
        let (lattice, range) = (self.lattice(), if range >= 0.0 { range.min(MAX_SIGHT) } else { 0.0 });
        let eye = self.existing(eye.into()).filter(|_| self.has_fog(overlay));
        // Along a hexagon's axes, a circle reaches 2/√3 of its radius.
        let reach = (range * if lattice.tiling.is_hex() { 1.16 } else { 1.0 }).floor() as i32;

        eye.into_iter().flat_map(move |eye| {
            let square = (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
            let in_range = square.filter(move |&offset| lattice.tiling.span_squared(offset) as f32 <= range * range);
            let cells = in_range.filter_map(move |offset| lattice.cell_at_axes(lattice.axes(eye) + offset));
            let news = cells.filter(move |&cell| self.is_news(overlay, cell)).map(Cell::xy);
            news.filter(move |&cell| self.sees(eye.xy(), cell))
        })
    }
}
