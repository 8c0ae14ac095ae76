//! Tables: what is read must read the same when it is written out again, with each separator.
#![no_main]

use gridwave::format::read_table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match read_table::<String>(bytes) {
        Ok(table) => assert!(!table.is_empty() && table.as_slice().iter().all(|value| !value.is_empty())),
        Err(error) => assert!(error.line() > 0 && error.column().is_none_or(|column| column > 0)),
    }
    if let Ok(table) = read_table::<char>(bytes) {
        assert!(!table.is_empty() && table.as_slice().iter().all(|symbol| !symbol.is_whitespace()));
    }
    let Ok(table) = read_table::<i16>(bytes) else { return };
    for separator in [",", "; ", " ", "\t"] {
        let texts = table.map(i16::to_string);
        let rows: Vec<String> = texts.iter_rows().map(|row| row.join(separator)).collect();
        assert_eq!(read_table(rows.join("\n")).as_ref(), Ok(&table));
    }
});
