//! An export in a file, audited a line at a time. Only each line's place is held in memory.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};

use ledger_domain::Rejection;
use ledger_domain::audit::{Audit, Broken, Expected};
use ledger_domain::record::Entry;

/// Well over the longest entry, which is a first entry with the largest scenario.
const MAX_LINE_BYTES: u64 = 64 << 20;
const BUFFER_BYTES: usize = 64 << 10;

pub struct ExportFile {
    pub audit: Audit,
    lines: RefCell<Lines>,
    /// Where each entry's line starts, and then where the next would.
    starts: Vec<u64>,
}

struct Lines {
    source: BufReader<File>,
    position: u64,
}

impl ExportFile {
    /// Reads the header. A pipe, or a file that a shell saved as UTF-16, is copied to a temporary file first.
    pub fn open(file: File, expected: Expected) -> Result<ExportFile, Broken> {
        let mut lines = Lines::of(file).map_err(unreadable)?;
        let header =
            lines.read_from(0)?.ok_or(Broken { seq: None, why: "this is not an export: it is empty".into() })?;
        let audit = Audit::begin(header.trim_start_matches('\u{feff}'), expected)?;
        Ok(ExportFile { audit, starts: vec![lines.position], lines: RefCell::new(lines) })
    }

    /// Checks the next entry and returns it, or `None` after the last.
    pub fn check_next(&mut self) -> Result<Option<Entry>, Broken> {
        let at_entry = |broken: Broken| Broken { seq: Some(self.starts.len() as u64), ..broken };
        let Some(line) = self.lines.borrow_mut().read_from(self.bytes_checked()).map_err(at_entry)? else {
            return Ok(None);
        };
        self.starts.push(self.lines.borrow().position);
        let earlier = |seq: u64| {
            let start = self.starts.get((seq as usize).wrapping_sub(1));
            let line = start.and_then(|start| self.lines.borrow_mut().read_from(*start).ok().flatten());
            Entry::from_export(&line.unwrap_or_default()).map_err(Rejection::damaged)
        };
        self.audit.next(&line, &earlier).map(Some)
    }

    pub fn bytes_checked(&self) -> u64 {
        self.starts.last().copied().unwrap_or(0)
    }
}

impl Lines {
    fn of(file: File) -> io::Result<Lines> {
        let (is_file, mut reader) = (file.metadata()?.is_file(), BufReader::with_capacity(BUFFER_BYTES, file));
        let utf16: Option<fn([u8; 2]) -> u16> = match reader.fill_buf()? {
            [0xff, 0xfe, ..] | [_, 0, ..] => Some(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, ..] => Some(u16::from_be_bytes),
            _ if is_file => return Ok(Lines { source: reader, position: 0 }),
            _ => None,
        };
        let mut copy = BufWriter::new(tempfile::tempfile()?);
        if let Some(unit) = utf16 {
            let mut pair = [0; 2];
            let units = std::iter::from_fn(|| reader.read_exact(&mut pair).ok().map(|()| unit(pair)));
            let mut letters = char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER));
            letters.try_for_each(|letter| copy.write_all(letter.encode_utf8(&mut [0; 4]).as_bytes()))?;
        } else {
            io::copy(&mut reader, &mut copy)?;
        }
        let mut copy = copy.into_inner()?;
        copy.rewind().map(|()| Lines { source: BufReader::with_capacity(BUFFER_BYTES, copy), position: 0 })
    }

    /// The first line from `start` that is not blank.
    fn read_from(&mut self, start: u64) -> Result<Option<String>, Broken> {
        if start != self.position {
            self.position = self.source.seek(SeekFrom::Start(start)).map_err(unreadable)?;
        }
        loop {
            let mut line = Vec::new();
            self.position +=
                (&mut self.source).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map_err(unreadable)? as u64;
            match String::from_utf8(line) {
                Ok(line) if line.is_empty() => return Ok(None),
                Ok(line) if line.trim().is_empty() => {}
                Ok(line) => return Ok(Some(line)),
                Err(_) => {
                    return Err(Broken {
                        seq: None,
                        why: "it is not UTF-8 text; download the export again, and do not edit it".into(),
                    });
                }
            }
        }
    }
}

fn unreadable(error: io::Error) -> Broken {
    Broken { seq: None, why: format!("the file cannot be read: {error}") }
}
