//! A fast path for small loose objects, which is how git stores what was just staged.
//!
//! `cat-file` opens and maps such a file three times, which doubles the time of `--staged` on 10,000 new files.
//! Whatever is packed, large, damaged or stored elsewhere is left to git.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

const MAX_STORED: u64 = 64 << 10;
const MAX_INFLATED: usize = 1 << 20;

/// The content of an object under `objects`, if it is loose and small.
pub fn read(objects: &Path, oid: &str) -> Option<Vec<u8>> {
    let (folder, name) = oid.split_at_checked(2)?;
    let mut stored = Vec::with_capacity(8 << 10);
    File::open(objects.join(folder).join(name))
        .ok()?
        .take(MAX_STORED)
        .read_to_end(&mut stored)
        .ok()?;
    // A stream that was cut short, here or on disk, fails to inflate or fails its checksum.
    let mut object = decompress_to_vec_zlib_with_limit(&stored, MAX_INFLATED).ok()?;
    let header_end = memchr::memchr(0, &object)?;
    let (_kind, size) = str::from_utf8(&object[..header_end]).ok()?.split_once(' ')?;
    let size: usize = size.parse().ok()?;
    object.drain(..=header_end);
    (object.len() == size).then_some(object)
}
