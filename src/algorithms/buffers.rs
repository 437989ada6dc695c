//! Buffers made from inputs.
