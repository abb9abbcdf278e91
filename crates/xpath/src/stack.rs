//! Keeps recursive functions from running out of stack.

use std::sync::OnceLock;

use xmlproof_diagnostics::limits::XPATH_STACK_BYTES;

/// WebAssembly keeps most of each frame on the host's stack, which it cannot see. In V8 that is up to four times the rest.
const WEIGHT: usize = if cfg!(target_arch = "wasm32") { 4 } else { 1 };

static HOST_PROBE: OnceLock<fn() -> bool> = OnceLock::new();

/// Has deep calls ask `has_room` too, which says whether the host's own stack has room for another.
///
/// This is for WebAssembly, whose hosts differ: a browser's worker has half the stack of Node.
pub fn set_stack_probe(has_room: fn() -> bool) {
    _ = HOST_PROBE.set(has_room);
}

#[inline(always)]
pub(crate) fn address() -> usize {
    let marker = 0_u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

/// Whether an evaluation that began at the address `start` may go deeper.
pub(crate) fn has_room(start: usize) -> bool {
    let used = start.abs_diff(address()) * WEIGHT;
    used <= XPATH_STACK_BYTES / 8 || (used <= XPATH_STACK_BYTES && HOST_PROBE.get().is_none_or(|has_room| has_room()))
}
