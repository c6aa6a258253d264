//! Bytes to text, for files as editors and spreadsheets save them.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes UTF-8, UTF-16 with or without a byte-order mark, or a legacy code page such as Windows-1252.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "name = \"Orléans et la Bourgogne\"";
        let utf16 = |order: fn(u16) -> [u8; 2], bom: &str| -> Vec<u8> {
            format!("{bom}{text}").encode_utf16().flat_map(order).collect()
        };
        let saved = [
            format!("\u{feff}{text}").into_bytes(),
            utf16(u16::to_le_bytes, "\u{feff}"),
            utf16(u16::to_le_bytes, ""),
            utf16(u16::to_be_bytes, ""),
            b"name = \"Orl\xe9ans et la Bourgogne\"".to_vec(),
        ];
        for bytes in saved {
            assert_eq!(decode_text(&bytes), text);
        }
    }
}
