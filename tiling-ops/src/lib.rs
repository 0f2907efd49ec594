//! Tilings of quant and elementwise operators.
