//! Reads text as people save it, with a byte order mark, in UTF-16 or with CRLF too.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

const CHUNK_BYTES: usize = 1 << 16;

/// Drops a byte order mark, and turns the UTF-16 that one announces into UTF-8. Any other bytes
/// pass untouched.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// The text that `source` holds. Fails if that is neither UTF-8 nor UTF-16.
pub fn decode(source: impl Read) -> io::Result<String> {
    io::read_to_string(decoded(source))
}

/// The text of the file at `path`, as [`decode`] gives it.
pub fn read(path: &Path) -> io::Result<String> {
    decode(File::open(path)?)
}

/// Copies `source` as a judge would have it: [`decoded`], and with LF for each CRLF. What has
/// arrived is passed on at once, so that this can stand in a dialogue.
pub fn copy_clean(source: impl Read, mut sink: impl Write) -> io::Result<()> {
    let mut source = BufReader::with_capacity(CHUNK_BYTES, source);
    // The decoder waits for three bytes, and the first line of a dialogue may have only two.
    let mut source: Box<dyn Read> = match may_start_with_mark(source.fill_buf()?) {
        true => Box::new(decoded(source)),
        false => Box::new(source),
    };
    let (mut buffer, mut held) = (vec![0; CHUNK_BYTES], 0);
    loop {
        let len = held + source.read(&mut buffer[held..])?;
        if len == held {
            return sink.write_all(&buffer[..held]);
        }
        // A last CR waits for the byte after it.
        held = usize::from(buffer[len - 1] == b'\r');
        let chunk = &buffer[..len - held];
        if chunk.contains(&b'\r') {
            let is_kept =
                |&(at, byte): &(usize, &u8)| *byte != b'\r' || chunk.get(at + 1) != Some(&b'\n');
            sink.write_all(
                &chunk
                    .iter()
                    .enumerate()
                    .filter(is_kept)
                    .map(|(_, &byte)| byte)
                    .collect::<Vec<_>>(),
            )?;
        } else {
            sink.write_all(chunk)?;
        }
        buffer[0] = b'\r';
    }
}

/// A file that holds what [`copy_clean`] makes of `file`. That is `file` itself if it is clean.
pub fn cleaned(mut file: File) -> io::Result<File> {
    if file.metadata()?.is_file() {
        let may_change = may_have_marks(&file)?;
        file.rewind()?;
        if !may_change {
            return Ok(file);
        }
    }
    let mut copy = tempfile::tempfile()?;
    copy_clean(file, &mut copy)?;
    copy.rewind().map(|()| copy)
}

/// Says quickly whether [`copy_clean`] could change anything.
fn may_have_marks(source: impl Read) -> io::Result<bool> {
    let mut source = BufReader::with_capacity(CHUNK_BYTES, source);
    let mut is_found = may_start_with_mark(source.fill_buf()?);
    while !is_found && let chunk @ [_, ..] = source.fill_buf()? {
        let len = chunk.len();
        is_found = chunk.contains(&b'\r');
        source.consume(len);
    }
    Ok(is_found)
}

fn may_start_with_mark(start: &[u8]) -> bool {
    matches!(start, [0xef | 0xfe | 0xff, ..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case::crlf(b"a\r\nb\r\n", b"a\nb\n")]
    #[case::byte_order_mark(b"\xef\xbb\xbfa\n", b"a\n")]
    #[case::utf_16(b"\xff\xfe\x00\xac\r\0\n\0", "가\n".as_bytes())]
    #[case::utf_16_big_endian(b"\xfe\xff\0a\0\n", b"a\n")]
    #[case::lone_cr(b"a\rb\r\r\n\r", b"a\rb\r\n\r")]
    #[case::cp949(b"\xef\xb0\xa1\xc2\xa0\0\r\n", b"\xef\xb0\xa1\xc2\xa0\0\n")]
    #[case::empty(b"", b"")]
    fn only_what_an_editor_adds_is_removed(#[case] saved: &[u8], #[case] clean: &[u8]) {
        for split in 0..=saved.len() {
            let mut copy = Vec::new();
            copy_clean(saved[..split].chain(&saved[split..]), &mut copy).unwrap();
            assert_eq!(copy, clean, "split at {split}");
        }
    }
}
