//! The data folder: its format version, its lock and the admin's token.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::OpenError;

/// The layout of the data folder that this version writes.
pub const FORMAT: u32 = 1;

/// The folder is ours for as long as this lives.
pub(crate) struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Opens the folder, or makes it. The format is read before sled is, since a later one may not be sled's.
    pub fn open(path: &Path) -> Result<Folder, OpenError> {
        let unusable = |cause: String| OpenError::Unusable { folder: path.into(), cause };
        let io = |error: io::Error| unusable(error.to_string());
        private_folder(path).map_err(io)?;
        let mut file = private_file().read(true).create(true).truncate(false).open(path.join("format")).map_err(io)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(OpenError::InUse(path.into())),
            locked => locked.map_err(|error| io(error.into()))?,
        }
        let mut text = String::new();
        file.read_to_string(&mut text).map_err(io)?;
        match text.trim().parse() {
            Ok(FORMAT) => {}
            Ok(found) if found > FORMAT => return Err(OpenError::Newer { folder: path.into(), found }),
            _ if text.is_empty() => writeln!(file, "{FORMAT}").and_then(|()| file.sync_all()).map_err(io)?,
            _ => return Err(unusable("its `format` file does not hold a format number".into())),
        }
        Ok(Folder { path: path.into(), _lock: file })
    }

    pub fn ledger_path(&self) -> PathBuf {
        self.path.join("ledger")
    }

    pub fn tidemark_path(&self) -> PathBuf {
        self.ledger_path().join("entries-held")
    }

    pub fn admin_token_path(&self) -> PathBuf {
        self.path.join("admin-token")
    }

    /// The token kept in the folder. The first start makes it with `make`.
    pub fn admin_token(&self, make: impl FnOnce() -> String) -> io::Result<String> {
        match fs::read_to_string(self.admin_token_path()) {
            Ok(text) if !text.trim().is_empty() => Ok(text.trim().into()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => {
                let (token, mut file) =
                    (make(), private_file().create(true).truncate(true).open(self.admin_token_path())?);
                writeln!(file, "{token}")?;
                file.sync_all()?;
                sync_folder(&self.path).map(|()| token)
            }
        }
    }
}

pub(crate) fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Makes the names in a folder durable. Only Unix can, or needs to.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}
