//! Lines, columns and UTF-16 offsets, in whatever order they are asked for.

use xmlproof_diagnostics::{Locator, Position};

const TEXT: &str = "aé\r\n😀b\rc\nd";

fn place(locator: &Locator, needle: char) -> (u64, u64, usize) {
    let offset = TEXT.find(needle).unwrap() as u64;
    let Position { line, column, .. } = locator.position(offset);
    assert_eq!(locator.offset_of_utf16(locator.utf16_offset(offset)), offset);
    (line, column, locator.utf16_offset(offset))
}

#[test]
fn every_line_end_and_wide_character_counts_once_in_any_order_of_lookup() {
    let expected = [('a', (1, 1, 0)), ('\r', (1, 3, 2)), ('b', (2, 2, 6)), ('c', (3, 1, 8)), ('d', (4, 1, 10))];
    let locator = Locator::new(TEXT);
    for (first, first_place) in expected {
        for (second, second_place) in expected {
            assert_eq!((place(&locator, first), place(&locator, second)), (first_place, second_place));
        }
    }
}

#[test]
fn a_window_goes_on_from_its_origin() {
    let locator = Locator::window(b"xy\nz", Position { offset: 100, line: 7, column: 5 });
    assert_eq!(locator.position(103), Position { offset: 103, line: 8, column: 1 });
    assert_eq!(locator.position(101), Position { offset: 101, line: 7, column: 6 });
}
