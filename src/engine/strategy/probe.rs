//! What lets a test or a benchmark ask which kernel answered, and switch each off.

macro_rules! kernels {
    ($($kernel:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Kernel { $($kernel),* }

        const NAMES: &[&str] = &[$(stringify!($kernel)),*];
    };
}

kernels!(
    Greedy,
    TinyBfs,
    Corridors,
    Hadlock,
    Layers,
    Intervals,
    BlockBfs,
    CellBfs,
    Flood,
    JumpPoints,
    AStar,
    Unguided,
    StateDial,
    Bidirectional,
    BestFirst,
    Sweep,
    Dial
);

impl Kernel {
    pub(super) fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    pub(super) last: Option<Kernel>,
    pub(super) work: u64,
    /// A bit for each kernel. The last of a cascade runs all the same.
    switched_off: u32,
}

impl Probe {
    #[inline]
    pub(super) fn allows(self, kernel: Kernel) -> bool {
        self.switched_off >> kernel as u32 & 1 == 0
    }

    pub(super) fn switch_off(&mut self, name: &str) {
        self.switched_off |=
            1 << NAMES.iter().position(|&known| known == name).expect("a kernel has that name");
    }
}
