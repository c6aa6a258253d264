//! An export in a file, audited a line at a time while another thread parses the next. Of the lines before, only the
//! places are held in memory.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::mpsc::{Receiver, Sender, channel};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use ledger_engine::Rejection;
use ledger_engine::audit::{Audit, Broken, Expected, ParsedLine};
use ledger_engine::record::Entry;
use ledger_engine::ruleset::Catalogue;

/// Well over the longest entry, which is a first entry with the largest scenario.
const MAX_LINE_BYTES: u64 = 64 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// Lines are parsed in batches of about this size, and no more are read while a few times that wait.
const BATCH_BYTES: u64 = 64 << 10;
const AHEAD_BYTES: u64 = 4 * BATCH_BYTES;

pub struct ExportFile {
    pub audit: Audit,
    lines: RefCell<Lines>,
    /// Where each entry's line starts, and then where the next would.
    starts: Vec<u64>,
    checked: usize,
    /// Why no more lines are read: the file's end, or a fault.
    end: Option<Result<(), Broken>>,
    parser: (Sender<Vec<String>>, Receiver<Vec<ParsedLine>>),
    parsed: VecDeque<ParsedLine>,
}

struct Lines {
    source: BufReader<File>,
    position: u64,
}

impl ExportFile {
    /// Reads the header. A pipe, or a file with a byte-order mark, is decoded to a temporary file first.
    pub fn open(catalogue: &Catalogue, file: File, expected: Expected) -> Result<ExportFile, Broken> {
        let mut lines = Lines::of(file).map_err(unreadable)?;
        let header =
            lines.read_from(0)?.ok_or(Broken { seq: None, why: "this is not an export: it is empty".into() })?;
        let audit = Audit::begin(catalogue, &header, expected)?;
        let ((batches, to_parse), (done, results)) = (channel::<Vec<String>>(), channel());
        let parse = move || {
            to_parse.iter().try_for_each(|batch| done.send(batch.iter().map(|line| ParsedLine::of(line)).collect()))
        };
        std::thread::Builder::new().name("export-parser".into()).spawn(parse).map_err(unreadable)?;
        let (starts, lines, parser) = (vec![lines.position], RefCell::new(lines), (batches, results));
        Ok(ExportFile { audit, lines, starts, checked: 0, end: None, parser, parsed: VecDeque::new() })
    }

    /// Checks the next entry and returns it, or `None` after the last.
    pub fn check_next(&mut self) -> Result<Option<Entry>, Broken> {
        while self.end.is_none() && self.bytes_read() - self.bytes_checked() < AHEAD_BYTES {
            self.read_batch();
        }
        if self.checked + 1 == self.starts.len() {
            return self.end.clone().unwrap_or(Ok(())).map(|()| None);
        }
        while self.parsed.is_empty() {
            self.parsed = self.parser.1.recv().map_err(|error| unreadable(io::Error::other(error)))?.into();
        }
        self.checked += 1;
        let earlier = |seq: u64| {
            let start = self.starts[..self.checked].get((seq as usize).wrapping_sub(1));
            let line = start.and_then(|start| self.lines.borrow_mut().read_from(*start).ok().flatten());
            Entry::from_export(&line.unwrap_or_default()).map_err(Rejection::damaged)
        };
        self.parsed.pop_front().map(|line| self.audit.next(line, &earlier)).transpose()
    }

    fn read_batch(&mut self) {
        let (mut batch, first) = (Vec::new(), self.bytes_read());
        while self.end.is_none() && self.bytes_read() - first < BATCH_BYTES {
            let start = self.bytes_read();
            match self.lines.get_mut().read_from(start) {
                Ok(Some(line)) => {
                    batch.push(line);
                    self.starts.push(self.lines.get_mut().position);
                }
                Ok(None) => self.end = Some(Ok(())),
                Err(broken) => self.end = Some(Err(Broken { seq: Some(self.starts.len() as u64), ..broken })),
            }
        }
        _ = self.parser.0.send(batch);
    }

    fn bytes_read(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    pub fn bytes_checked(&self) -> u64 {
        self.starts[self.checked]
    }
}

impl Lines {
    fn of(file: File) -> io::Result<Lines> {
        let (is_file, mut source) = (file.metadata()?.is_file(), BufReader::with_capacity(BUFFER_BYTES, file));
        if !is_file || Encoding::for_bom(source.fill_buf()?).is_some() {
            let (mut copy, mut decoder) = (tempfile::tempfile()?, DecodeReaderBytesBuilder::new());
            io::copy(&mut decoder.utf8_passthru(true).strip_bom(true).build(source), &mut copy)?;
            copy.rewind()?;
            source = BufReader::with_capacity(BUFFER_BYTES, copy);
        }
        Ok(Lines { source, position: 0 })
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
            let why = "it is not UTF-8 text; download the export again, and do not edit it";
            let line = String::from_utf8(line).map_err(|_| Broken { seq: None, why: why.into() })?;
            if line.is_empty() || !line.trim().is_empty() {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            }
        }
    }
}

fn unreadable(error: io::Error) -> Broken {
    Broken { seq: None, why: format!("the file cannot be read: {error}") }
}
