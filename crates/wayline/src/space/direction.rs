use glam::IVec2;

/// One of the eight directions along a tiling's axes, counted anticlockwise from +x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Dir(u8);

impl Dir {
    pub(crate) const EAST: Self = Self(0);
    pub(crate) const NORTH: Self = Self(2);
    pub(crate) const SOUTH: Self = Self(6);

    /// The direction with the same signs as `offset`, which must not be zero.
    #[inline]
    pub(crate) fn along(offset: IVec2) -> Self {
        const BY_SIGNS: [u8; 9] = [5, 6, 7, 4, 0, 0, 3, 2, 1];
        Self(BY_SIGNS[(offset.y.signum() * 3 + offset.x.signum() + 4) as usize])
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        (self.0 & 7) as usize
    }

    #[inline]
    pub(crate) const fn offset(self) -> IVec2 {
        const X: [i32; 8] = [1, 1, 0, -1, -1, -1, 0, 1];
        const Y: [i32; 8] = [0, 1, 1, 1, 0, -1, -1, -1];
        IVec2::new(X[self.index()], Y[self.index()])
    }

    /// Turned anticlockwise by so many eighths of a circle.
    #[inline]
    pub(crate) const fn turned(self, eighths: i8) -> Self {
        Self(self.0.wrapping_add_signed(eighths) & 7)
    }

    #[inline]
    pub(crate) const fn opposite(self) -> Self {
        self.turned(4)
    }

    /// Whether both coordinates change.
    #[inline]
    pub(crate) const fn is_oblique(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A set of directions, and an iterator over them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Dirs(u8);

impl Dirs {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const FOUR: Self = Self(0b0101_0101);
    pub(crate) const SIX: Self = Self(0b1101_1101);
    pub(crate) const EIGHT: Self = Self(0xff);

    #[inline]
    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// One bit for each direction.
    #[inline]
    pub(crate) const fn bits(self) -> u8 {
        self.0
    }

    #[inline]
    pub(crate) const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// Each direction turned anticlockwise by so many eighths of a circle.
    #[inline]
    pub(crate) const fn turned(self, eighths: i8) -> Self {
        Self(self.0.rotate_left((eighths & 7) as u32))
    }

    #[inline]
    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) const fn has(self, dir: Dir) -> bool {
        self.0 >> dir.index() & 1 == 1
    }

    #[inline]
    pub(crate) const fn with(self, dir: Dir) -> Self {
        Self(self.0 | 1 << dir.index())
    }

    #[inline]
    pub(crate) const fn with_if(self, dir: Dir, condition: bool) -> Self {
        Self(self.0 | (condition as u8) << dir.index())
    }

    #[inline]
    pub(crate) const fn without(self, dir: Dir) -> Self {
        Self(self.0 & !(1 << dir.index()))
    }

    #[inline]
    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub(crate) const fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The directions in order round the circle, such that `last` would come last.
    #[inline]
    pub(crate) fn ending_with(self, last: Dir) -> impl Iterator<Item = Dir> {
        let first = last.turned(1).0;
        Self(self.0.rotate_right(first.into())).map(move |dir| dir.turned(first as i8))
    }
}

impl Iterator for Dirs {
    type Item = Dir;

    #[inline]
    fn next(&mut self) -> Option<Dir> {
        (self.0 != 0).then(|| {
            let first = Dir(self.0.trailing_zeros() as u8);
            self.0 &= self.0 - 1;
            first
        })
    }
}

impl FromIterator<Dir> for Dirs {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Dir>>(dirs: I) -> Self {
        dirs.into_iter().fold(Self::NONE, Self::with)
    }
}
