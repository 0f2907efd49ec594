//! Reads the layout of tiling structs from C and C++ headers.
