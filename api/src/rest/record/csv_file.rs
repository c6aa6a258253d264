//! Sending entries as CSV, a part at a time, in which nobody's text can become a formula.

use actix_web::http::header::ContentDisposition;
use actix_web::web::Bytes;
use csv::{Terminator, WriterBuilder};
use futures_util::{StreamExt, stream};

use crate::app::STRIDE;
use crate::rest::prelude::*;
use crate::web::EntryFilter;

/// Excel's cells hold 32,767 UTF-16 units, and the rest would spill into a row of its own.
const MAX_CELL_UNITS: usize = 32_000;

pub type Row = Vec<String>;

pub struct CsvFile {
    pub name: String,
    pub separator: u8,
    /// What comes before the headings.
    pub mark: &'static str,
    pub headings: Row,
}

impl CsvFile {
    /// `rows` is given each entry that the filter wants, as the reader may see it and with no notes.
    pub fn send(
        self,
        request: &HttpRequest,
        access: Access,
        filter: EntryFilter,
        rows: impl Fn(&Access, &EntryFilter, Entry) -> Verdict<Vec<Row>> + Send + 'static,
    ) -> HttpResponse {
        let (CsvFile { name, separator, mark, headings }, tag) = (self, access.etag(request));
        let top = [mark.as_bytes(), &lines([headings], separator)].concat();
        let start = (filter.order.rest(filter.after, access.campaign.seq()), filter.most(), filter, access, rows);
        let rest = stream::try_unfold(start, move |(mut unread, mut left, filter, access, rows)| {
            blocking(move || {
                let mut made = Vec::new();
                while made.is_empty() && left > 0 && !unread.is_empty() {
                    let entries = access.read_on(&mut unread, filter.order, STRIDE)?.into_iter();
                    for entry in entries.filter(|entry| filter.wants(&access.campaign, entry)).take(left) {
                        made.extend(rows(&access, &filter, entry)?);
                        left -= 1;
                    }
                }
                let part = (!made.is_empty()).then(|| Bytes::from(lines(made, separator)));
                Verdict::Ok(part.map(|part| (part, (unread, left, filter, access, rows))))
            })
        });
        HttpResponse::Ok()
            .content_type("text/csv; charset=utf-8")
            .insert_header(ContentDisposition::attachment(name))
            .insert_header(tag)
            .streaming(stream::iter([Ok(top.into())]).chain(rest))
    }
}

/// Empty for none.
pub fn number(number: Option<u64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

/// Puts a `'` wherever a formula could start: at the beginning of the cell, and wherever a spreadsheet that expects
/// another separator would begin one.
pub fn cell(text: &str, separator: u8) -> String {
    let (mut cell, mut may_start, mut units) = (String::new(), true, 0);
    for letter in text.chars() {
        if may_start && matches!(letter, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            cell.push('\'');
            units += 1;
        }
        units += letter.len_utf16();
        if units > MAX_CELL_UNITS {
            return cell + "…";
        }
        cell.push(letter);
        let divides = matches!(letter, ',' | ';' | '\t' | '\r' | '\n') && letter != char::from(separator);
        let is_skipped = letter == '"' || letter.is_whitespace() && cell.trim_start().is_empty();
        may_start = divides || may_start && is_skipped;
    }
    cell
}

fn lines(rows: impl IntoIterator<Item = Row>, separator: u8) -> Vec<u8> {
    let mut writer = WriterBuilder::new().delimiter(separator).terminator(Terminator::CRLF).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).expect("rows of one length can be written to memory"));
    writer.into_inner().expect("memory takes every write")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_starts_a_formula() {
        for (text, written) in [
            ("=1+1", "'=1+1"),
            ("  @SUM(A1)", "  '@SUM(A1)"),
            ("\t-2", "\t'-2"),
            ("＋1", "'＋1"),
            ("a;=1+1", "a;'=1+1"),
            ("a;\"=1+1", "a;\"'=1+1"),
            ("a\n+1", "a\n'+1"),
            ("2d6+1 [3, -1] = 3", "2d6+1 [3, -1] = 3"),
        ] {
            assert_eq!(cell(text, b','), written);
        }
        assert_eq!(cell("a,=1;=2", b';'), "a,'=1;=2");
    }

    #[test]
    fn a_cell_fits_in_excel() {
        assert_eq!(cell(&"🎲".repeat(20_000), b','), "🎲".repeat(16_000) + "…");
    }
}
