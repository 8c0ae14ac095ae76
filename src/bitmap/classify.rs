//! Turns a run of cells into a byte each, in a form that the compiler vectorises.

/// The cells that are judged at once.
pub(crate) const GROUP: usize = 16;

/// Writes the verdict on each of `cells`, which is given with its index, to the start of `bytes`.
#[inline]
pub(crate) fn classify<T>(cells: &[T], bytes: &mut [u8], verdict: impl Fn(usize, &T) -> u8) {
    let bytes = &mut bytes[..cells.len()];
    match cells.len() {
        GROUP.. => in_groups::<T, GROUP>(cells, bytes, verdict),
        8.. => in_groups::<T, 8>(cells, bytes, verdict),
        _ => in_groups::<T, 1>(cells, bytes, verdict),
    }
}

/// The last group overlaps the one before it. A plain loop would take up to a whole group a cell at a time.
#[inline]
fn in_groups<T, const N: usize>(cells: &[T], bytes: &mut [u8], verdict: impl Fn(usize, &T) -> u8) {
    for group in 0..cells.len().div_ceil(N) {
        let first = (cells.len() - N).min(group * N);
        let cells = &cells[first..first + N];
        let mut verdicts = [0; N];
        for index in 0..N {
            verdicts[index] = verdict(first + index, &cells[index]);
        }
        bytes[first..first + N].copy_from_slice(&verdicts);
    }
}
