//! The methods of `Grid` that run a kernel. They need no starts or options, so they have no builder.

mod field_of_view;
mod regions;
