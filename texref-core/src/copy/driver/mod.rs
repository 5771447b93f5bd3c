//! Copies by the driver. Each of its faults has a workaround in a file of its own.

pub(crate) mod copy;
mod far_columns;
mod layers_as_rows;
mod long_rows;
mod plain;
