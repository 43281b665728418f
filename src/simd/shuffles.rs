//! Shuffle patterns that stand in for instructions that a CPU lacks.

/// The index for which a byte shuffle gives zero.
const NOTHING: u8 = 0x80;

/// For each mask of elements, the shuffle of `N` elements that moves the elements in the mask to the front.
pub const fn front_packing<const N: usize, const MASKS: usize>() -> [[u8; N]; MASKS] {
    let width = N / MASKS.ilog2() as usize;
    let mut patterns = [[NOTHING; N]; MASKS];
    let mut mask = 0;
    while mask < MASKS {
        let mut from = 0;
        let mut to = 0;
        while from < N {
            if mask >> (from / width) & 1 == 1 {
                patterns[mask][to] = from as u8;
                to += 1;
            }
            from += 1;
        }
        mask += 1;
    }
    patterns
}

/// For each nibble, how many bits it has, or twice that.
#[cfg(target_arch = "x86_64")]
pub const fn nibble_counts(is_doubled: bool) -> [u8; 16] {
    let mut counts = [0; 16];
    let mut nibble = 0;
    while nibble < 16 {
        counts[nibble] = (nibble.count_ones() as u8) << is_doubled as u8;
        nibble += 1;
    }
    counts
}
