//! Files as other programs save them.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Little-endian, with a byte-order mark, as Excel and Notepad write it.
pub fn utf16(text: &str) -> Vec<u8> {
    let units = [0xFEFF].into_iter().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

/// One gzip member. Several in a row are a gzip file too.
pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

/// A workbook of named sheets. A cell of digits is a number, or a date if `@` comes before them.
pub fn xlsx(sheets: &[(&str, &[Vec<&str>])]) -> Vec<u8> {
    xlsx_merging(sheets, &[])
}

/// The same, with ranges such as `A2:A3` merged on each sheet.
pub fn xlsx_merging(sheets: &[(&str, &[Vec<&str>])], ranges: &[&str]) -> Vec<u8> {
    const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: &str| {
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let merged = ranges
        .iter()
        .map(|range| format!(r#"<mergeCell ref="{range}"/>"#));
    let merged = format!("<mergeCells>{}</mergeCells>", String::from_iter(merged));
    let (mut names, mut links) = (String::new(), String::new());
    for ((name, rows), id) in sheets.iter().zip(1..) {
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &format!(
            r#"<Relationship Id="r{id}" Type="{RELATION}/worksheet" Target="worksheets/{id}.xml"/>"#
        );
        let row = |cells: &Vec<&str>| {
            format!(
                "<row>{}</row>",
                String::from_iter(cells.iter().map(|text| cell(text)))
            )
        };
        let rows = String::from_iter(rows.iter().map(row));
        add(
            &format!("xl/worksheets/{id}.xml"),
            &format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        );
    }
    let book = format!(
        r#"<Relationship Id="r1" Type="{RELATION}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    add(
        "_rels/.rels",
        &format!("<Relationships>{book}</Relationships>"),
    );
    add(
        "xl/_rels/workbook.xml.rels",
        &format!("<Relationships>{links}</Relationships>"),
    );
    add(
        "xl/workbook.xml",
        &format!(r#"<workbook xmlns:r="{RELATION}"><sheets>{names}</sheets></workbook>"#),
    );
    add(
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#,
    );
    archive.finish().unwrap().into_inner()
}

/// An OpenDocument spreadsheet of one sheet, whose cells are plain text.
pub fn ods(rows: &[Vec<&str>]) -> Vec<u8> {
    let cell = |text: &&str| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let row = |cells: &Vec<&str>| {
        format!(
            "<table:table-row>{}</table:table-row>",
            String::from_iter(cells.iter().map(cell))
        )
    };
    let content = format!(
        r#"<office:document-content><table:table table:name="Sheet1">{}</table:table></office:document-content>"#,
        String::from_iter(rows.iter().map(row))
    );
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        archive
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn cell(text: &str) -> String {
    match text.strip_prefix('@') {
        _ if text.is_empty() => "<c/>".into(),
        _ if text.parse::<u32>().is_ok() => format!("<c><v>{text}</v></c>"),
        Some(days) => format!(r#"<c s="1"><v>{days}</v></c>"#),
        None => {
            let escaped = text.replace('&', "&amp;").replace('<', "&lt;");
            format!(r#"<c t="inlineStr"><is><t xml:space="preserve">{escaped}</t></is></c>"#)
        }
    }
}
