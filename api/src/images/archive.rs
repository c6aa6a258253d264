//! A ZIP file of one document and the pictures that go with it: a campaign's record, or its set-up.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Image, get};
use crate::prelude::*;

pub const RECORD: &str = "record.jsonl";
/// Beside the record: each seat's handle.
pub const HANDLES: &str = "handles.json";
pub const SET_UP: &str = "set-up.json";
/// All of an archive's pictures are committed together.
const MAX_IMAGE_BYTES: u64 = 128 << 20;
const MAX_SMALL_BYTES: u64 = 64 << 10;

/// `write` gives the document, and `beside` any small files by name. Each picture is `images/SENDER/DIGEST`, with its ending.
pub fn pack(
    ledger: &Ledger,
    campaign: &str,
    document: &str,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    beside: &[(&str, &[u8])],
    images: &[(Actor, Digest)],
) -> Result<File, Error> {
    let mut zip = ZipWriter::new(tempfile::tempfile_in(ledger.data_folder())?);
    zip.start_file(document, SimpleFileOptions::default()).map_err(io::Error::from)?;
    write(&mut zip)?;
    for (name, bytes) in beside {
        zip.start_file(*name, SimpleFileOptions::default()).map_err(io::Error::from)?;
        zip.write_all(bytes)?;
    }
    for (sender, digest) in images {
        let Some(image) = get(ledger, campaign, sender, digest)? else { continue };
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(image.file_name(&format!("images/{sender}/{digest}")), options).map_err(io::Error::from)?;
        zip.write_all(&image.bytes)?;
    }
    let mut file = zip.finish().map_err(io::Error::from)?;
    file.rewind()?;
    Ok(file)
}

pub struct Archive<R>(ZipArchive<R>);

impl<R: Read + Seek> Archive<R> {
    /// `None` unless it is a ZIP file that has this document.
    pub fn open(file: R, document: &str) -> Option<Archive<R>> {
        ZipArchive::new(file).ok().filter(|zip| zip.index_for_name(document).is_some()).map(Archive)
    }

    /// Hands over a file part by part, and refuses one of over `most` bytes.
    pub fn read(
        &mut self,
        name: &str,
        most: u64,
        mut take: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut file, mut part, mut bytes) = (self.0.by_name(name).map_err(damaged)?, vec![0; 64 << 10], 0);
        while let length @ 1.. = file.read(&mut part).map_err(damaged)? {
            bytes += length as u64;
            if bytes > most {
                return Err(Rejection::refused("archive_too_large", format!("`{name}` unpacks past its bound")).into());
            }
            take(&part[..length])?;
        }
        Ok(())
    }

    pub fn whole(&mut self, name: &str, most: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.read(name, most, |part| Ok(bytes.write_all(part)?)).map(|()| bytes)
    }

    /// A small JSON file, if it is there.
    pub fn json<T: serde::de::DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>, Error> {
        let bytes = self.0.index_for_name(name).map(|_| self.whole(name, MAX_SMALL_BYTES)).transpose()?;
        Ok(bytes.map(|bytes| serde_json::from_slice(&bytes).map_err(damaged)).transpose()?)
    }

    /// Each with its sender. A picture must be the one that its name says.
    pub fn images(&mut self) -> Result<Vec<(Actor, Image)>, Error> {
        let names =
            (0..self.0.len()).filter_map(|index| Some(self.0.by_index_raw(index).ok()?.name().ok()?.to_string()));
        let (names, mut images, mut left) = (names.collect::<Vec<_>>(), Vec::new(), MAX_IMAGE_BYTES);
        for name in names.iter().filter(|name| !name.ends_with('/')) {
            let Some((sender, file)) = name.strip_prefix("images/").and_then(|rest| rest.split_once('/')) else {
                continue;
            };
            let image =
                Image::kept_elsewhere(self.whole(name, left)?).filter(|it| file.starts_with(&it.digest().to_string()));
            let image = image.ok_or_else(|| damaged(format!("`{name}` is not the picture that was saved")))?;
            left -= image.bytes.len() as u64;
            images.push((Id::parse(sender).map_err(damaged)?.into(), image));
        }
        Ok(images)
    }
}

fn damaged(error: impl std::fmt::Display) -> Rejection {
    Rejection::malformed("invalid_archive", format!("the archive is damaged ({error}); download it again"))
}
