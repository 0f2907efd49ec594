//! Writing a struct's bytes with its padding zeroed.
//!
//! The struct is copied whole and its gaps are then cleared. The gaps are constants, so this
//! compiles to the same stores as a line for each field would, and costs the macro no code.

#![allow(unsafe_code, reason = "byte access: a struct becomes bytes")]

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::{Field, Type};

/// Up to this many gaps are cleared without a loop. Few real structs have more.
const LISTED: usize = 16;

/// Writes `value` to the start of `out`.
///
/// # Panics
///
/// If `out` is shorter than `T`.
#[inline(always)]
pub(crate) fn store<'a, T: Field>(value: &T, out: &'a mut [u8]) -> Stored<'a, T> {
    let bytes = &mut out[..size_of::<T>()];
    let exposed = Exposed::<T>::new(bytes);
    let from = core::ptr::from_ref(value).cast::<MaybeUninit<u8>>();
    // SAFETY: `value` is valid for its size, and `MaybeUninit` admits its padding.
    exposed.bytes.copy_from_slice(unsafe { core::slice::from_raw_parts(from, size_of::<T>()) });
    drop(exposed);
    Stored { bytes, ty: PhantomData }
}

/// Bytes that hold a valid `T`.
#[cfg_attr(not(feature = "host"), allow(dead_code))]
pub(crate) struct Stored<'a, T> {
    bytes: &'a mut [u8],
    ty: PhantomData<T>,
}

#[cfg(feature = "host")]
impl<T: Field> Stored<'_, T> {
    /// Changes the value: in place, if the bytes are aligned for it.
    #[inline(always)]
    pub(crate) fn edit(self, edit: fn(&mut T)) {
        if !self.bytes.as_ptr().cast::<T>().is_aligned() {
            return self.edit_a_copy(edit);
        }
        let exposed = Exposed::<T>::new(self.bytes);
        // SAFETY: the bytes are an aligned, valid `T`, and are borrowed for nothing else.
        edit(unsafe { &mut *exposed.bytes.as_mut_ptr().cast::<T>() });
    }

    #[cold]
    #[inline(never)]
    fn edit_a_copy(self, edit: fn(&mut T)) {
        // SAFETY: the bytes are a valid `T`, which `Field` promises to be plain data.
        let mut value = unsafe { self.bytes.as_ptr().cast::<T>().read_unaligned() };
        edit(&mut value);
        store(&value, self.bytes);
    }
}

/// Bytes that may be given a `T`, whose padding is not initialised. Dropping it zeroes the padding,
/// on a panic too, so that they are all initialised when their owner sees them again.
struct Exposed<'a, T: Field> {
    bytes: &'a mut [MaybeUninit<u8>],
    ty: PhantomData<T>,
}

impl<'a, T: Field> Exposed<'a, T> {
    /// `bytes` has the size of `T`.
    fn new(bytes: &'a mut [u8]) -> Self {
        // SAFETY: the layouts are the same. This file writes only a `T` through the result and never
        // forgets it, and by `Field`'s promise the gaps of `TYPE` are all the padding there is.
        let bytes = unsafe { &mut *(core::ptr::from_mut(bytes) as *mut [MaybeUninit<u8>]) };
        Self { bytes, ty: PhantomData }
    }
}

impl<T: Field> Drop for Exposed<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        clear_gaps::<T>(self.bytes);
    }
}

#[inline(always)]
fn clear_gaps<T: Field>(to: &mut [MaybeUninit<u8>]) {
    let gaps = const { &Gaps::of(&T::TYPE) };
    if gaps.count > LISTED {
        return clear_by_walking(&T::TYPE, to);
    }
    // Written out, because the optimiser does not unroll a loop to find its lengths constant.
    macro_rules! clear_listed {
        ($($index:literal)*) => {{
            let _: &[_; [$($index),*].len()] = &gaps.first;
            $(if $index < gaps.count {
                clear(&mut to[gaps.first[$index].clone()]);
            })*
        }};
    }
    clear_listed!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
}

#[inline(always)]
fn clear(bytes: &mut [MaybeUninit<u8>]) {
    bytes.fill(MaybeUninit::new(0));
}

fn clear_by_walking(ty: &Type, bytes: &mut [MaybeUninit<u8>]) {
    match (*ty, ty.innermost()) {
        (Type::Struct(layout), _) => {
            for (index, field) in layout.fields.iter().enumerate() {
                clear(&mut bytes[layout.gap_before(index)]);
                clear_by_walking(&field.ty, &mut bytes[field.offset..field.end()]);
            }
            clear(&mut bytes[layout.gap_before(layout.fields.len())]);
        }
        (Type::Array(..), element @ Type::Struct(layout)) => {
            bytes.chunks_exact_mut(layout.size).for_each(|it| clear_by_walking(element, it));
        }
        _ => {}
    }
}

/// The padding of a type, at any depth.
struct Gaps {
    /// Counting may stop once this is over [`LISTED`].
    count: usize,
    first: [Range<usize>; LISTED],
}

impl Gaps {
    const fn of(ty: &Type) -> Self {
        let mut gaps = Self { count: 0, first: [const { 0..0 }; LISTED] };
        gaps.add_all(ty, 0);
        gaps
    }

    const fn add_all(&mut self, ty: &Type, base: usize) {
        let mut index = 0;
        match *ty {
            Type::Scalar(_) | Type::Enum(..) => {}
            Type::Array(element, len) => {
                let before = self.count;
                // If the first element has no gap, none has.
                while index < len && self.count <= LISTED && (index == 0 || self.count > before) {
                    self.add_all(element, base + index * element.size());
                    index += 1;
                }
            }
            Type::Struct(layout) => {
                while index < layout.fields.len() {
                    let field = &layout.fields[index];
                    self.add(layout.gap_before(index), base);
                    self.add_all(&field.ty, base + field.offset);
                    index += 1;
                }
                self.add(layout.gap_before(index), base);
            }
        }
    }

    const fn add(&mut self, gap: Range<usize>, base: usize) {
        if gap.start < gap.end {
            if self.count < LISTED {
                self.first[self.count] = base + gap.start..base + gap.end;
            }
            self.count += 1;
        }
    }
}
