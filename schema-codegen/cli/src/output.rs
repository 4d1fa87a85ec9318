//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use toolgate_codegen::__private::unwritable;
use toolgate_codegen::Diagnostic;

/// Makes `text` the content of `path`, all at once or not at all.
///
/// A file keeps its permissions and the links that lead to it, and is not touched if it holds
/// `text` already. Missing directories are made. A [stream](is_stream) is simply written to.
pub fn replace(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = || -> io::Result<()> {
        if path == "-" {
            let mut out = io::stdout().lock();
            return out.write_all(text.as_bytes()).and_then(|()| out.flush());
        }
        if is_stream(path) {
            return File::options().append(true).open(path)?.write_all(text.as_bytes());
        }
        match fs::read(path) {
            Ok(old) if old == text.as_bytes() => return Ok(()),
            // Renaming would get past a file's being read-only.
            Ok(_) => drop(File::options().write(true).open(path)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        let target = links(path).last().unwrap_or_default();
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    match write() {
        // The reader has had all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|error| unwritable(path, &error)),
    }
}

/// Whether `path` is `-`, or another name for standard output.
pub fn is_standard(path: &Path) -> bool {
    let names = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
    path == "-" || links(path).any(|link| names.iter().any(|&name| link == *name))
}

/// Whether `path` is `-`, a device, a pipe, or an open descriptor such as `/dev/stdout`.
pub fn is_stream(path: &Path) -> bool {
    path == "-"
        || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
        || links(path).any(|it| it.starts_with("/dev/fd") || it.starts_with("/proc"))
}

/// `path`, and each path that it leads to in turn. The last need not exist.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MORE_THAN_SYSTEMS_FOLLOW: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    successors(Some(path.to_owned()), follow).take(MORE_THAN_SYSTEMS_FOLLOW)
}
