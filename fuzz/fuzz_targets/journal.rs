//! No file makes the journal reader panic. Each is read as it is, then with its checksums mended,
//! which lets the fuzzer reach the fields behind them.

#![no_main]

use n_queens::Journals;

fn mended(text: &str) -> String {
    let mut subject = "";
    let mend = |line| {
        let (body, _) = str::rsplit_once(line, ' ').unwrap_or_default();
        let header = body.split_once("program=").map(|(subject, _)| subject);
        subject = header.unwrap_or(subject);
        let sealed = format!("{}{body}", if header.is_some() { "" } else { subject });
        format!("{body} {:08x}\n", crc32fast::hash(sealed.as_bytes()))
    };
    text.lines().map(mend).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    for contents in [bytes, mended(&String::from_utf8_lossy(bytes)).as_bytes()] {
        std::fs::write(&file, contents).unwrap();
        if let Ok(journals) = Journals::read(&[&file], drop) {
            assert!(journals.core_seconds().is_finite());
            assert_eq!(matches!(journals.total(), Ok(None)), journals.missing().next().is_some());
        }
    }
});
