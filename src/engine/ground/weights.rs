/// What a straight and a diagonal step are multiplied by, or what they cost on even ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weights {
    pub(crate) straight: u64,
    pub(crate) diagonal: u64,
}

impl Weights {
    pub(crate) const UNIT: Self = Self { straight: 1, diagonal: 1 };

    /// The prices of the steps into a cell. One that does not fit is far too high for any fast kernel.
    pub(crate) fn times(self, cost: u64) -> Self {
        Self { straight: self.straight.saturating_mul(cost), diagonal: self.diagonal.saturating_mul(cost) }
    }

    /// Whether, of two ways that cost the same, the one with more diagonals is the shorter.
    #[inline]
    pub(crate) fn prefers_diagonals(self) -> bool {
        self.diagonal.saturating_mul(2) > self.straight.saturating_mul(3)
    }
}

#[cfg(test)]
impl From<[u64; 2]> for Weights {
    fn from([straight, diagonal]: [u64; 2]) -> Self {
        Self { straight, diagonal }
    }
}
