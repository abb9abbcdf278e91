//! Turns a lack of memory into an error that says so. Rust would stop with `unreachable`.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};

#[global_allocator]
static ALLOCATOR: Explaining = Explaining;

struct Explaining;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        wasm_bindgen::throw_str(
            "xmlproof ran out of WebAssembly memory. Give it the input in chunks, or use the command, \
             and start a new worker or process before the next call.",
        );
    }
    memory
}

// SAFETY: each call is passed on unchanged. The error is JavaScript's, which leaves the module without unwinding in Rust.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
