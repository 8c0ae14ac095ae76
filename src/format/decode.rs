//! From the bytes of a file to text.

use alloc::borrow::Cow;
use alloc::string::String;

use super::{FormatError, FormatErrorKind};
use crate::grid::split_line;

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, FormatError> {
    let (text, is_whole) = match bytes {
        [0xff, 0xfe, units @ ..] => from_utf16(units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => from_utf16(units, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, bytes @ ..] | bytes => {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            (Cow::Borrowed(valid), valid.len() == bytes.len())
        }
    };
    // UTF-32, and UTF-16 with no mark, decode without fault into text that is full of NULs.
    match text.find('\0') {
        None if is_whole => Ok(text),
        fault => Err(error_after(&text[..fault.unwrap_or(text.len())])),
    }
}

/// The text up to the first fault, and whether there was none.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (Cow<'static, str>, bool) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    let decoded =
        char::decode_utf16(pairs.iter().copied().map(unit)).try_for_each(|it| it.map(|it| text.push(it)));
    (Cow::Owned(text), decoded.is_ok() && odd_byte.is_empty())
}

fn error_after(mut text: &str) -> FormatError {
    let mut line = 1;
    while let Some((_, rest)) = split_line(text).filter(|(first, _)| first.len() < text.len()) {
        (text, line) = (rest, line + 1);
    }
    FormatError { line, column: Some(text.chars().count() + 1), kind: FormatErrorKind::Encoding }
}
