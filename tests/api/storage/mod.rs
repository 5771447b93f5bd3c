//! The texture and surface API on a real GPU, through kernels that depend on no header.

#[path = "../support/mod.rs"]
mod support;

mod borders;
mod copies;
mod getters;
mod linear;
mod matrix;
mod refusals;
mod samples;
mod setters;

/// Makes the texture of a builder that has its memory, as an object and as a reference. Asserts that the probe reads
/// the same through both, and returns that.
macro_rules! read_both {
    ($stream:expr, $probe:expr, $builder:expr, $queries:expr) => {{
        let (builder, queries) = ($builder, $queries);
        let object = builder.object($stream).unwrap();
        let by_object = support::probe::run($stream, &$probe.by_object, &object, &queries);
        let mut reference = $probe.texture_ref();
        let binding = builder.bind($stream, &mut reference).unwrap();
        let by_reference = support::probe::run($stream, &$probe.by_reference, &binding, &queries);
        assert!(
            by_object == by_reference,
            "{builder:?}: {:x?} != {:x?}",
            &by_object[..1],
            &by_reference[..1]
        );
        by_object
    }};
}
use read_both;
