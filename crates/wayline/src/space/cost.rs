use std::ops::{Add, AddAssign, Mul, Sub};

/// An exact cost. The dearest route on the largest grid takes 44 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
pub(crate) struct Cost(pub(crate) u64);

impl Cost {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const STRAIGHT: Self = Self(408);
    /// 577/408 is within two millionths of √2.
    pub(crate) const DIAGONAL: Self = Self(577);

    /// Progress along a step or through a link is a cost with this many bits after the point.
    pub(crate) const FINE_BITS: u32 = 16;

    /// This many steps over open ground.
    pub(crate) const fn steps_of(count: u64) -> Self {
        Self(Self::STRAIGHT.0 * count)
    }

    /// With [`Cost::FINE_BITS`] after the point.
    #[inline]
    pub(crate) const fn fine(self) -> u64 {
        self.0 << Self::FINE_BITS
    }

    #[inline]
    pub(crate) const fn from_fine(fine: u64) -> Self {
        Self(fine >> Self::FINE_BITS)
    }

    /// This many eighths of a step over open ground.
    pub(crate) const fn eighths(count: u64) -> Self {
        Self(Self::STRAIGHT.0 / 8 * count)
    }

    /// One fine cost as a part of another.
    #[inline]
    pub(crate) fn share(part: u64, whole: u64) -> f32 {
        part as i64 as f32 / whole as i64 as f32
    }

    #[inline]
    pub(crate) fn steps_roughly(self) -> f32 {
        self.0 as i64 as f32 / Self::STRAIGHT.0 as f32
    }

    /// In steps over open ground.
    pub(crate) fn steps(self) -> f64 {
        self.0 as f64 / Self::STRAIGHT.0 as f64
    }
}

impl Add for Cost {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Cost {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

/// Stops at zero.
impl Sub for Cost {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Cost {
    type Output = Self;
    #[inline]
    fn mul(self, times: u32) -> Self {
        Self(self.0 * u64::from(times))
    }
}
