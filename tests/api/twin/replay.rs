//! Seeded cases, without a GPU.

use super::cases::{Case, Dice, Tally, recording};

#[test]
fn it_repeats_a_recorded_gpu() {
    let (mut reader, mut tally) = (recording::Reader::new(include_bytes!("gpu.recording")), Tally::default());
    let mut other_digests = Vec::new();
    for case in recording::cases() {
        let ((digest, first), values) = (reader.next(&case), case.on_cpu());
        tally.compare(&case, &first, &values[..first.len()]);
        if digest != recording::digest(&values) {
            other_digests.push(case.seed);
        }
    }
    tally.assert_exact(&format!("the recording of an {}", reader.device));
    assert_eq!(other_digests, [0; 0], "these cases differ from the recording after their first samples");
    assert!(reader.rest.is_empty());
}

/// Safe Rust turns a read out of bounds into a panic, and a debug build does the same for overflow.
#[test]
fn no_coordinate_panics() {
    let dice = &mut Dice(0xbad_c00d);
    for _ in 0..2000 {
        let mut case = Case::new(dice.bits(), 64);
        for query in &mut case.queries {
            let mut any = || if dice.one_in(2) { dice.wild() } else { f32::from_bits(dice.bits() as u32) };
            (query.coords, query.level) = ([any(), any(), any()], any());
            query.layer = dice.bits() as usize >> dice.below(usize::BITS as usize);
        }
        assert_eq!(case.on_cpu().len(), 64);
    }
}
