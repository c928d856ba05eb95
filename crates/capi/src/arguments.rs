//! Checking what a C caller hands in.

use std::{
    ffi::{CStr, c_char},
    mem::MaybeUninit,
    slice,
};

use crate::error::{Failure, Result, invalid};

/// A larger `struct_size` is taken for one that was never set.
const LARGEST_STRUCT: usize = 4096;

#[cold]
fn null(name: &str) -> Failure {
    invalid(format!("`{name}` is null"))
}

#[inline]
pub(crate) fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

/// The choice that a constant stands for, where those count from 0.
#[inline]
pub(crate) fn choice<T: Copy>(value: u32, choices: &[T], name: &str) -> Result<T> {
    let unknown = || invalid(format!("`{name}` is {value}, which is none of its constants"));
    choices.get(value as usize).copied().ok_or_else(unknown)
}

/// Where a new handle is to go. It is null until there is one, so that a caller can always destroy it.
pub(crate) fn handle_slot<'a, T>(
    out: Option<&'a mut MaybeUninit<*mut T>>,
    name: &str,
) -> Result<&'a mut *mut T> {
    Ok(given(out, name)?.write(std::ptr::null_mut()))
}

/// # Safety
/// The pointer is null, or to text that ends with a zero.
pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's promise.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map(Some).map_err(|_| invalid(format!("`{name}` is not UTF-8")))
}

/// # Safety
/// As [`optional_text`].
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise.
    given(unsafe { optional_text(pointer, name) }?, name)
}

#[inline]
fn check_array<T>(pointer: *const T, count: usize, name: &str) -> Result {
    if pointer.is_null() {
        Err(null(name))
    } else if !pointer.is_aligned() {
        Err(invalid(format!("`{name}` is not aligned to {} bytes", align_of::<T>())))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(invalid(format!("`{name}` cannot have {count} items")))
    } else {
        Ok(())
    }
}

/// An empty one may be null, as an empty `std::vector`'s is.
///
/// # Safety
/// The pointer is null, or to so many items.
#[inline]
pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(pointer, count, name)?;
    // SAFETY: the caller's promise, and the checks.
    Ok(unsafe { slice::from_raw_parts(pointer, count) })
}

/// # Safety
/// As [`array`], and nothing else uses them meanwhile.
#[inline]
pub(crate) unsafe fn array_mut<'a, T>(
    pointer: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(pointer, count, name)?;
    // SAFETY: the caller's promise, and the checks.
    Ok(unsafe { slice::from_raw_parts_mut(pointer, count) })
}

/// Reads a struct that starts with its size. One from a later header is taken if all that this version does
/// not know of it is zero. No struct has grown yet; when one does, a shorter one is to be padded with zeros here.
///
/// # Safety
/// The pointer is null, or to as many bytes as its first field says.
#[inline]
pub(crate) unsafe fn growable<T: Copy>(pointer: *const T, name: &str) -> Result<T> {
    check_array(pointer, 1, name)?;
    // SAFETY: the caller's promise.
    let size = unsafe { pointer.cast::<usize>().read() };
    if !(size_of::<T>()..=LARGEST_STRUCT).contains(&size) {
        return Err(invalid(format!("the struct_size of `{name}` is {size}, and not its sizeof")));
    }
    // SAFETY: the caller's promise, and the size is no less than ours.
    let (known, later) = unsafe {
        (pointer.read(), slice::from_raw_parts(pointer.add(1).cast::<u8>(), size - size_of::<T>()))
    };
    if later.iter().any(|&byte| byte != 0) {
        return Err(invalid(format!("`{name}` has a setting from a later version of Cuesta")));
    }
    Ok(known)
}
